// Up to four heroes against one scaled monster, which names its target. All choose at once.
#include "server/games/rogue/rogue.h"

enum { MOST_HEROES = 4, NO_CHOICE = -1 };

typedef struct {
    int32_t choice;
    bool gone;
} PartySeat;

// Each hero is a solo run that shares the monster of `lead`, whose own player takes no part.
typedef struct {
    Rogue lead, heroes[MOST_HEROES];
    int32_t count, target;
    PartySeat seats[MOST_HEROES];
} Party;

typedef struct {
    int32_t seat;
} Chose;

static const Message seat_part = {PART(PartySeat,
                                       FIELD(PartySeat, choice, AS_INT_IN(NO_CHOICE, ACTIONS - 1)),
                                       FIELD(PartySeat, gone, AS_BOOL))};
static const Message party_state = {PART(Party, FIELD(Party, lead, AS_OBJECT(rogue_state)),
                                         FIELD(Party, heroes, AS_ARRAY(rogue_state, Party, count)),
                                         FIELD(Party, seats, AS_ARRAY(seat_part, Party, count)),
                                         FIELD(Party, target, AS_INT_IN(0, MOST_HEROES - 1)))};
static const Message chose = {MESSAGE("chose", "rogue.chose", Chose, FIELD(Chose, seat, AS_INT)),
                              .board_unchanged = true};

static bool stands(const Party *party, int seat)
{
    return !party->seats[seat].gone && party->heroes[seat].player.hp > 0;
}

static bool awaits(const void *state, int seat)
{
    const Party *party = state;
    return stands(party, seat) && party->seats[seat].choice == NO_CHOICE;
}

static int count_if(const Party *party, bool (*holds)(const Party *, int))
{
    int count = 0;
    for (int seat = 0; seat < party->count; seat++)
        count += holds(party, seat);
    return count;
}

static bool is_awaited(const Party *party, int seat)
{
    return awaits(party, seat);
}

static void share_battle(Party *party)
{
    for (Rogue *hero = party->heroes; hero < party->heroes + party->count; hero++) {
        hero->wave = party->lead.wave;
        hero->round = party->lead.round;
        hero->phase = party->lead.phase;
        hero->monster = party->lead.monster;
        hero->intent = party->lead.intent;
    }
}

// The events that follow are this hero's.
static Play as_hero(Play *play, int seat)
{
    play_focus(play, seat);
    return play_within(play, &((Party *)play->state)->heroes[seat]);
}

static void choose_target(Play *play)
{
    Party *party = play->state;
    Play lead = play_within(play, &party->lead);
    Random random = rogue_round_stream(&lead, DRAW_TARGET);
    int skip = (int)random_below(&random, (uint32_t)count_if(party, stands));
    for (party->target = 0; !stands(party, party->target) || skip-- > 0;)
        party->target++;
}

static void begin_round(Play *play)
{
    Party *party = play->state;
    for (int seat = 0; seat < party->count; seat++)
        party->seats[seat].choice = NO_CHOICE;
    choose_target(play);
    share_battle(party);
}

static void begin_wave(Play *play)
{
    Party *party = play->state;
    Play lead = play_within(play, &party->lead);
    rogue_begin_wave(&lead);
    Unit *monster = &party->lead.monster;
    const RogueNumbers *numbers = &party->lead.numbers;
    int64_t others = count_if(party, stands) - 1;
    combat_raise(numbers, monster, STAT_MAX_HP,
                 monster->stats[STAT_MAX_HP] * others * numbers->party_hp / 100);
    combat_raise(numbers, monster, STAT_ATTACK,
                 monster->stats[STAT_ATTACK] * others * numbers->party_attack / 100);
    begin_round(play);
}

static void start(Play *play, const void *options, const DataTable *data)
{
    Party *party = play->state;
    Play lead = play_within(play, &party->lead);
    rogue_deal(&lead, options, data);
    for (party->count = 0; party->count < play->seats; party->count++)
        party->heroes[party->count] = party->lead;
    begin_wave(play);
}

// The fallen return at camp, with what its rest gives them.
static void end_battle(Play *play, bool won)
{
    Party *party = play->state;
    Play lead = play_within(play, &party->lead);
    bool goes_on = won && (party->lead.endless || party->lead.wave < ROGUE_WAVES);
    rogue_end_battle(&lead, won);
    party->lead.phase = goes_on ? PHASE_CAMP : PHASE_BATTLE;
    share_battle(party);
    for (int seat = 0; goes_on && seat < party->count; seat++) {
        party->seats[seat].choice = NO_CHOICE;
        if (party->seats[seat].gone)
            continue;
        Play hero = as_hero(play, seat);
        party->heroes[seat].player.hp = MAX(party->heroes[seat].player.hp, 1);
        rogue_make_camp(&hero);
    }
    if (!goes_on)
        play_finish_together(play, won ? STATUS_WON : STATUS_LOST, won ? "cleared" : "defeated");
}

static void act(Play *play, int seat, Actor actor, Action action, Random *dice)
{
    Party *party = play->state;
    Play hero = as_hero(play, seat);
    rogue_act(&hero, actor, action, dice);
    party->lead.monster = party->heroes[seat].monster;
    share_battle(party);
}

static void fight(Play *play)
{
    Party *party = play->state;
    Play lead = play_within(play, &party->lead);
    const Unit *monster = &party->lead.monster;
    Random dice = rogue_round_stream(&lead, DRAW_DICE);
    for (int seat = 0; seat < party->count; seat++)
        if (stands(party, seat) && monster->hp > 0)
            act(play, seat, ACTOR_PLAYER, (Action)party->seats[seat].choice, &dice);
    if (monster->hp > 0)
        act(play, party->target, ACTOR_MONSTER, party->lead.intent, &dice);
    play_focus(play, NO_SEAT);
    party->lead.round++;
    if (monster->hp == 0 || !count_if(party, stands)) {
        end_battle(play, monster->hp == 0);
        return;
    }
    rogue_choose_intent(&lead);
    begin_round(play);
}

static void go_on_if_all_chose(Play *play)
{
    Party *party = play->state;
    if (!count_if(party, is_awaited))
        (party->lead.phase == PHASE_BATTLE ? fight : begin_wave)(play);
    play_focus(play, NO_SEAT);
}

static bool move(Play *play, const char *text)
{
    Party *party = play->state;
    Rogue *own = &party->heroes[play->seat];
    int choice = rogue_choice(own, text, play->refusal);
    if (choice < 0)
        return false;
    if (own->potion) {
        Play hero = as_hero(play, play->seat);
        rogue_spend_potion(&hero, choice);
    } else {
        party->seats[play->seat].choice = choice;
        EMIT(play, chose, Chose, .seat = play->seat);
    }
    go_on_if_all_chose(play);
    return true;
}

static void leave(Play *play)
{
    Party *party = play->state;
    party->seats[play->seat].gone = true;
    if (!count_if(party, stands)) {
        end_battle(play, false);
        return;
    }
    if (party->target == play->seat)
        choose_target(play);
    go_on_if_all_chose(play);
}

// Leaving in battle loses that battle, as resigning alone does.
static void abandon(Play *play)
{
    if (((Party *)play->state)->lead.phase != PHASE_BATTLE)
        return;
    Play hero = as_hero(play, play->seat);
    rogue_end_battle(&hero, false);
    play_focus(play, NO_SEAT);
}

static const Message *show(SeatState at, void *target)
{
    const Party *party = at.state;
    RogueView *view = target;
    rogue_game.show(&party->heroes[at.seat == NO_SEAT ? party->target : at.seat], view);
    MonsterView *monster = &view->monster_storage;
    monster->target = party->target;
    monster->odds = combat_odds(&party->lead.numbers, &party->lead.monster, party->lead.intent,
                                &party->heroes[party->target].player);
    for (int hero = 0; hero < party->count; hero++)
        if (!party->seats[hero].gone)
            view->party[view->party_count++] = (HeroView){hero, party->heroes[hero].player};
    return rogue_game.view;
}

static int32_t measure(SeatState at)
{
    return ((const Party *)at.state)->lead.wave;
}

static const char *expand(SeatState at, char *typed)
{
    return rogue_game.expand(&((const Party *)at.state)->heroes[at.seat], typed);
}

const ModeRules rogue_party = {
    .mode = MODE_PARTY,
    .most_seats = MOST_HEROES,
    .tallied = true,
    .events = MESSAGES(&chose),
    .state = &party_state,
    .start = start,
    .awaits = awaits,
    .move = move,
    .abandon = abandon,
    .leave = leave,
    .show = show,
    .measure = measure,
    .expand = expand,
};
