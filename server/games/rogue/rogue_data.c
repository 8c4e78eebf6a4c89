#include "server/games/rogue/rogue_data.h"

#include <stdlib.h>

#define NUMBER(name, member, least, most) \
    FIELD_NAMED(name, RogueNumbers, member, AS_INT_IN(least, most))

const Message rogue_numbers_row = {PART(
    RogueNumbers, NUMBER("player_hp", player[STAT_MAX_HP], 1, 9999),
    NUMBER("player_attack", player[STAT_ATTACK], 1, 999),
    NUMBER("player_max_attack", player[STAT_MAX_ATTACK], 0, 999),
    NUMBER("player_defense", player[STAT_DEFENSE], 0, 99),
    NUMBER("player_luck", player[STAT_LUCK], 0, 100),
    NUMBER("special_requirement", requirement[ACTION_SPECIAL], 0, 100),
    NUMBER("special_damage", special_damage, 100, 999),
    NUMBER("heal_requirement", requirement[ACTION_HEAL], 0, 100),
    NUMBER("heal_success", heal_success, 0, 100), NUMBER("heal_failure", heal_failure, 0, 99),
    NUMBER("gamble_requirement", requirement[ACTION_GAMBLE], 0, 100),
    NUMBER("defense_cap", defense_cap, 0, 99), NUMBER("bonus_max_hp", bonus[STAT_MAX_HP], 1, 999),
    NUMBER("bonus_defense", bonus[STAT_DEFENSE], 1, 99),
    NUMBER("bonus_attack", bonus[STAT_ATTACK], 1, 999),
    NUMBER("bonus_max_attack", bonus[STAT_MAX_ATTACK], 1, 999),
    NUMBER("bonus_luck", bonus[STAT_LUCK], 1, 100), NUMBER("rest", rest, 0, 100),
    NUMBER("potion_chance", potion_chance, 0, 100), NUMBER("potion_small", potions[0], 1, 100),
    NUMBER("potion_medium", potions[1], 1, 100), NUMBER("potion_large", potions[2], 1, 100),
    NUMBER("endless_growth", endless_growth, 1, 999), NUMBER("party_hp", party_hp, 0, 999),
    NUMBER("party_attack", party_attack, 0, 999))};

#define COLUMN(name, member, least, most) \
    FIELD_NAMED(name, MonsterKind, member, AS_INT_IN(least, most))

const Message rogue_monster_row = {
    PART(MonsterKind, COLUMN("wave", wave, 1, ROGUE_WAVES),
         FIELD(MonsterKind, name, AS_CHARS, .min = 1, .max = MONSTER_LONGEST_NAME,
               .alphabet = "abcdefghijklmnopqrstuvwxyz0123456789_"),
         COLUMN("hp", stats[STAT_MAX_HP], 1, 9999), COLUMN("attack", stats[STAT_ATTACK], 1, 999),
         COLUMN("max_attack", stats[STAT_MAX_ATTACK], 0, 999),
         COLUMN("defense", stats[STAT_DEFENSE], 0, 99), COLUMN("luck", stats[STAT_LUCK], 0, 100),
         COLUMN("attack_weight", weights[ACTION_ATTACK], 0, 1000),
         COLUMN("special_weight", weights[ACTION_SPECIAL], 0, 1000),
         COLUMN("heal_weight", weights[ACTION_HEAL], 0, 1000))};

const char *rogue_data_check_monster(const void *row)
{
    const MonsterKind *kind = row;
    if (kind->weights[ACTION_ATTACK] + kind->weights[ACTION_SPECIAL] > 0)
        return NULL;
    return "attack_weight and special_weight are both 0, so above half HP it has nothing to do";
}

static int by_wave_and_name(const void *a, const void *b)
{
    const MonsterKind *left = a, *right = b;
    return left->wave != right->wave ? left->wave - right->wave : memcmp(left, right, sizeof *left);
}

Span rogue_data_wave(const DataTable *data, int wave)
{
    const DataTable *monsters = &data[ROGUE_FILE_MONSTERS];
    const MonsterKind *first = monsters->rows, *end = first + monsters->count;
    while (first < end && first->wave < wave)
        first++;
    size_t count = 0;
    while (first + count < end && first[count].wave == wave)
        count++;
    return (Span){first, count};
}

void rogue_data_prepare(DataTable *data, Report *report)
{
    DataTable *monsters = &data[ROGUE_FILE_MONSTERS];
    qsort(monsters->rows, monsters->count, sizeof(MonsterKind), by_wave_and_name);
    for (int wave = 1; wave <= ROGUE_WAVES; wave++)
        if (!rogue_data_wave(data, wave).count)
            report_fault(report, monsters->path, 0, "wave %d has no monster", wave);
}
