#include "server/games/rogue/rogue.h"

const char *const rogue_action_names[] = {"attack", "special", "heal", "gamble", NULL};
static const char *const intent_names[] = {"attack", "special", "heal", NULL};
static const char *const stat_names[] = {"max_hp", "defense", "attack", "max_attack", "luck", NULL};
static const char *const phase_names[] = {"battle", "camp", NULL};

#define STAT_FIELDS(Type, array, ...)                                         \
    FIELD_NAMED("max_hp", Type, array[STAT_MAX_HP], __VA_ARGS__),             \
        FIELD_NAMED("attack", Type, array[STAT_ATTACK], __VA_ARGS__),         \
        FIELD_NAMED("max_attack", Type, array[STAT_MAX_ATTACK], __VA_ARGS__), \
        FIELD_NAMED("defense", Type, array[STAT_DEFENSE], __VA_ARGS__),       \
        FIELD_NAMED("luck", Type, array[STAT_LUCK], __VA_ARGS__)

#define UNIT_FIELDS(Type, in)                                     \
    FIELD_NAMED("hp", Type, in hp, AS_INT_IN(0, UNIT_MOST_STAT)), \
        STAT_FIELDS(Type, in stats, AS_INT_IN(0, UNIT_MOST_STAT))

#define COUNTER(Type, in, member, how) FIELD_NAMED(#member, Type, in member, AS_INT, .merge = (how))
#define RUN_FIELDS(Type, in)                                                                     \
    COUNTER(Type, in, battles, MERGE_SUM), COUNTER(Type, in, wins, MERGE_SUM),                   \
        COUNTER(Type, in, losses, MERGE_SUM), COUNTER(Type, in, gambles_won, MERGE_SUM),         \
        COUNTER(Type, in, bosses_killed, MERGE_SUM), COUNTER(Type, in, damage_dealt, MERGE_SUM), \
        COUNTER(Type, in, damage_taken, MERGE_SUM),                                              \
        FIELD_NAMED("gained", Type, in gained, AS_OBJECT(gains_part))

typedef struct {
    int64_t of[STATS];
} Gains;

static const Message gains_part = {PART(Gains, STAT_FIELDS(Gains, of, AS_INT))};
static const Message unit_part = {PART(Unit, UNIT_FIELDS(Unit, ))};

const Message rogue_options = {MESSAGE("rogue.options", NULL, RogueOptions,
                                       FIELD(RogueOptions, endless, AS_BOOL, .optional = true))};

const Message rogue_counters = {MESSAGE(
    "rogue", "rogue.stats", RogueCounters, RUN_FIELDS(RogueCounters, ),
    COUNTER(RogueCounters, , runs, MERGE_SUM), COUNTER(RogueCounters, , runs_cleared, MERGE_SUM),
    COUNTER(RogueCounters, , best_wave, MERGE_MAX))};

const Message rogue_score = {SCORE("wave", "rogue.score")};

const Message rogue_state = {PART(
    Rogue, FIELD(Rogue, numbers, AS_OBJECT(rogue_numbers_row)),
    FIELD(Rogue, dungeon, AS_ARRAY(rogue_monster_row, Rogue, dungeon_count), .min = ROGUE_WAVES),
    FIELD(Rogue, endless, AS_BOOL), FIELD(Rogue, phase, AS_ENUM(phase_names)),
    FIELD(Rogue, wave, AS_INT_IN(1, GAME_MOST_MOVES)),
    FIELD(Rogue, round, AS_INT_IN(0, GAME_MOST_MOVES)), FIELD(Rogue, player, AS_OBJECT(unit_part)),
    FIELD(Rogue, monster, AS_OBJECT(unit_part)), FIELD(Rogue, intent, AS_ENUM(intent_names)),
    FIELD(Rogue, potion, AS_INT_IN(0, 100)), FIELD(Rogue, bonus, AS_ENUM(stat_names)),
    FIELD(Rogue, run, AS_OBJECT(rogue_counters)))};

static const Message odds_part = {PART(Odds, FIELD(Odds, action, AS_ENUM(rogue_action_names)),
                                       FIELD(Odds, chance, AS_INT), FIELD(Odds, least, AS_INT),
                                       FIELD(Odds, most, AS_INT))};

static const Message monster_part = {
    PART(MonsterView, FIELD(MonsterView, name, AS_STRING), UNIT_FIELDS(MonsterView, unit.),
         FIELD(MonsterView, boss, AS_BOOL), FIELD(MonsterView, intent, AS_ENUM(intent_names)),
         FIELD(MonsterView, target, AS_INT, .optional = true, .initial = NO_SEAT),
         FIELD(MonsterView, odds, AS_OBJECT(odds_part)))};

static const Message hero_part = {
    PART(HeroView, FIELD(HeroView, seat, AS_INT), UNIT_FIELDS(HeroView, unit.))};

const Message rogue_view = {
    MESSAGE("rogue", "rogue.view", RogueView, VIEW_HEAD_FIELDS(RogueView),
            FIELD(RogueView, phase, AS_ENUM(phase_names)), FIELD(RogueView, wave, AS_INT),
            FIELD(RogueView, endless, AS_BOOL, .optional = true),
            FIELD(RogueView, legal, AS_LIST(message_text_item)),
            FIELD(RogueView, player, AS_OBJECT(unit_part)),
            FIELD(RogueView, monster, AS_POINTER(monster_part)),
            FIELD(RogueView, odds, AS_ARRAY(odds_part, RogueView, odds_count), .optional = true),
            FIELD(RogueView, party, AS_ARRAY(hero_part, RogueView, party_count), .optional = true),
            FIELD(RogueView, potion, AS_INT, .optional = true),
            FIELD(RogueView, potion_heal, AS_INT, .optional = true))};

#define WAVE_FIELDS                                                      \
    FIELD(WaveEvent, wave, AS_INT), FIELD(WaveEvent, monster, AS_CHARS), \
        FIELD(WaveEvent, boss, AS_BOOL)

const Message rogue_appeared = {
    MESSAGE("appeared", "rogue.appeared", WaveEvent, WAVE_FIELDS,
            FIELD(WaveEvent, temper, AS_ENUM(NAMES("brute", "gambler", "healer"))))};

const Message rogue_fought = {
    MESSAGE("fought", "rogue.fought", WaveEvent, WAVE_FIELDS, FIELD(WaveEvent, won, AS_BOOL))};

const Message rogue_acted = {MESSAGE(
    "acted", "rogue.acted", Acted, FIELD(Acted, actor, AS_ENUM(NAMES("player", "monster"))),
    FIELD(Acted, action, AS_ENUM(rogue_action_names)), FIELD(Acted, success, AS_BOOL),
    FIELD(Acted, amount, AS_INT), FIELD(Acted, blow, AS_INT, .optional = true, .screen_only = true),
    FIELD(Acted, monster, AS_CHARS, .screen_only = true))};

#define POTION FIELD(CampEvent, potion, AS_INT)
#define AMOUNT FIELD(CampEvent, amount, AS_INT)

const Message rogue_rested = {MESSAGE("rested", "rogue.rested", CampEvent, AMOUNT)};
const Message rogue_dropped = {MESSAGE("dropped", "rogue.dropped", CampEvent, POTION)};
const Message rogue_used = {MESSAGE("used", "rogue.used", CampEvent, POTION, AMOUNT)};
const Message rogue_sold = {MESSAGE("sold", "rogue.sold", CampEvent, POTION)};
const Message rogue_gained = {MESSAGE("gained", "rogue.gained", CampEvent,
                                      FIELD(CampEvent, stat, AS_ENUM(stat_names)), AMOUNT)};

const Message rogue_settled = {
    MESSAGE("settled", "rogue.settled", Settled, FIELD(Settled, cleared, AS_BOOL),
            FIELD_NAMED("wave", Settled, run.best_wave, AS_INT), RUN_FIELDS(Settled, run.))};
