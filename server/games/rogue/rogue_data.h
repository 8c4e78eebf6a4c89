// The roguelike's numbers and monsters, as the data files hold them. Percentages are whole numbers.
#pragma once

#include "server/games/common/game.h"

enum { ROGUE_WAVES = 10, ROGUE_POTIONS = 3, MONSTER_LONGEST_NAME = 19 };
enum { ROGUE_FILE_NUMBERS, ROGUE_FILE_MONSTERS };

typedef enum { STAT_MAX_HP, STAT_DEFENSE, STAT_ATTACK, STAT_MAX_ATTACK, STAT_LUCK, STATS } Stat;
typedef enum { ACTION_ATTACK, ACTION_SPECIAL, ACTION_HEAL, ACTION_GAMBLE, ACTIONS } Action;
enum { MONSTER_ACTIONS = ACTION_GAMBLE };

typedef struct {
    int16_t player[STATS], bonus[STATS];
    int16_t requirement[ACTIONS];
    int16_t special_damage, heal_success, heal_failure, defense_cap;
    int16_t rest, potion_chance, potions[ROGUE_POTIONS];
    int16_t endless_growth, party_hp, party_attack;
} RogueNumbers;

typedef struct {
    char name[MONSTER_LONGEST_NAME + 1];
    int16_t wave;
    int16_t stats[STATS];
    int16_t weights[MONSTER_ACTIONS];
} MonsterKind;

extern const Message rogue_numbers_row, rogue_monster_row;

const char *rogue_data_check_monster(const void *row);
void rogue_data_prepare(DataTable *data, Report *report);
// The MonsterKinds of a wave, from 1; at least one.
Span rogue_data_wave(const DataTable *data, int wave);
