// The roguelike's state and messages. rogue.c plays it, and rogue_messages.c describes it.
#pragma once

#include "server/games/rogue/rogue_combat.h"

// Rewards are drawn by wave and dice by wave and round, so one key gives the same monsters and
// the same loot whatever the player does.
enum { DRAW_DUNGEON, DRAW_REWARD, DRAW_SALE, DRAW_INTENT, DRAW_DICE, DRAW_TARGET };

typedef enum { PHASE_BATTLE, PHASE_CAMP } Phase;
typedef enum { ACTOR_PLAYER, ACTOR_MONSTER } Actor;
typedef enum { TEMPER_BRUTE, TEMPER_GAMBLER, TEMPER_HEALER } Temper;

typedef struct {
    bool endless;
} RogueOptions;

// A player's achievements; a run keeps its own in the same form.
typedef struct {
    int64_t battles, wins, losses, gambles_won, bosses_killed, damage_dealt, damage_taken;
    int64_t gained[STATS];
    int64_t runs, runs_cleared, best_wave;
} RogueCounters;

typedef struct {
    RogueNumbers numbers;
    int32_t dungeon_count;
    MonsterKind dungeon[ROGUE_WAVES];
    bool endless;
    Phase phase;
    int32_t wave, round;
    Unit player, monster;
    Action intent;
    int32_t potion;
    Stat bonus; // of the last battle
    RogueCounters run;
} Rogue;

typedef struct {
    Unit unit;
    const char *name;
    bool boss;
    Action intent;
    Odds odds;      // of the intent
    int32_t target; // its seat, in a party
} MonsterView;

typedef struct {
    int32_t seat;
    Unit unit;
} HeroView;

typedef struct {
    ViewHead head;
    Phase phase;
    int32_t wave, potion, potion_heal;
    bool endless;
    Span legal;
    Unit player;
    const MonsterView *monster;
    int32_t odds_count;
    Odds odds[ACTIONS];
    MonsterView monster_storage;
    int32_t party_count;
    HeroView party[4];
} RogueView;

typedef struct {
    int32_t wave;
    char monster[MONSTER_LONGEST_NAME + 1];
    bool boss, won;
    Temper temper;
} WaveEvent;

typedef struct {
    int16_t actor, action; // an Actor and an Action, kept small: a run has many of these
    int32_t amount;
    int32_t blow; // if that was more than the target had left
    bool success;
    char monster[MONSTER_LONGEST_NAME + 1];
} Acted;

typedef struct {
    int32_t potion, amount;
    Stat stat;
} CampEvent;

typedef struct {
    bool cleared;
    RogueCounters run;
} Settled;

extern const char *const rogue_action_names[];
extern const Message rogue_options, rogue_state, rogue_view, rogue_counters, rogue_score;
extern const Message rogue_appeared, rogue_acted, rogue_fought, rogue_rested, rogue_dropped,
    rogue_used, rogue_sold, rogue_gained, rogue_settled;
extern const Game rogue_game;
extern const ModeRules rogue_party;

extern const Message rogue_note;

void rogue_coach(const Lesson *lesson, void *target);
void rogue_advise(const Advice *advice, char *move);

// What selling the potion gives. It is the last battle's bonus again or, as often, any stat.
typedef struct {
    Stat stat;
    int64_t amount;
} Sale;

Sale rogue_sale(const Rogue *game, bool grows_bonus, Stat drawn);
Unit rogue_monster_of_wave(const Rogue *game, int32_t wave);

// The steps of a run, which a party takes too. The state is a Rogue.
void rogue_deal(Play *play, const void *options, const DataTable *data);
void rogue_begin_wave(Play *play);
Random rogue_round_stream(const Play *play, uint32_t purpose);
void rogue_choose_intent(Play *play);
// The move's place among the legal ones, or -1 with `refusal` set.
int rogue_choice(const Rogue *game, const char *move, Refusal *refusal);
void rogue_act(Play *play, Actor actor, Action action, Random *dice);
void rogue_end_battle(Play *play, bool won);
void rogue_make_camp(Play *play);
void rogue_spend_potion(Play *play, int choice);
