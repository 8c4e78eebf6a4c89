#include "server/rooms/room_match_view.h"

#include "server/match/match_view.h"
#include "server/rooms/match_clocks.h"

enum { LOW_BANK_MS = 3 * 60 * 1000 };

static const Message seat_part = {
    PART(SeatView, FIELD(SeatView, seat, AS_INT), FIELD(SeatView, name, AS_STRING),
         FIELD(SeatView, status, AS_ENUM(status_names)), FIELD(SeatView, score, AS_FLAT_VALUE),
         FIELD(SeatView, awaited, AS_BOOL), FIELD(SeatView, own, AS_BOOL, .screen_only = true),
         FIELD(SeatView, clock_ms, AS_INT, .optional = true),
         FIELD(SeatView, bank_ms, AS_INT, .optional = true),
         FIELD(SeatView, bot, AS_BOOL, .optional = true),
         FIELD(SeatView, away, AS_BOOL, .optional = true))};

const Message room_seating = {MESSAGE(
    NULL, "seating", Seating, FIELD(Seating, room, AS_STRING),
    FIELD(Seating, seat, AS_INT, .optional = true, .initial = NO_SEAT),
    FIELD(Seating, clock_ms, AS_INT, .optional = true),
    FIELD(Seating, clock_seconds, AS_INT, .screen_only = true),
    FIELD(Seating, over, AS_BOOL, .screen_only = true),
    FIELD(Seating, rated, AS_BOOL, .optional = true),
    FIELD(Seating, unrated, AS_ENUM(NAMES("", "guest", "pair_limit", "early_exit", "no_winner")),
          .optional = true),
    FIELD(Seating, bank_ms, AS_INT, .screen_only = true),
    FIELD(Seating, bank_is_low, AS_BOOL, .screen_only = true),
    FIELD(Seating, finished, AS_BOOL, .optional = true),
    FIELD(Seating, seats, AS_ARRAY(seat_part, Seating, seat_count)))};

static void fill_seating(RoomMatchView *shown, const Room *room, int own_seat)
{
    const Match *match = room->match;
    Seating *seating = &shown->seating;
    *seating = (Seating){.room = room->code,
                         .seat = own_seat,
                         .seat_count = match->seats,
                         .rated = room_is_rated(room),
                         .unrated = room->unrated,
                         .over = !room_is_playing(room)};
    match_players(match, shown->names);
    uint64_t now = room->sessions->runtime->deadlines.now;
    for (int seat = 0; seat < match->seats; seat++) {
        const Member *member = room->seated[seat];
        bool awaited = match_awaits(match, seat);
        SeatView *view = &seating->seats[seat];
        *view = (SeatView){
            .seat = seat,
            .name = shown->names[seat],
            .status = match->outcomes[seat],
            .measure = match_measure(match, seat),
            .score = {games[match->game]->score, &view->measure},
            .awaited = awaited,
            .own = seat == own_seat,
            .clock_ms = awaited && member->clock_runs
                            ? (int32_t)(MAX(member->clock.due, now + 1) - now)
                            : 0,
            .bank_ms = member && member->place.player ? (int32_t)match_clocks_bank_ms(member) : 0,
            .bot = strchr(shown->names[seat], ':') != NULL,
            .away = member && member->place.player && !member_session(member),
        };
    }
    if (own_seat == NO_SEAT)
        return;
    seating->finished =
        match->outcomes[own_seat] == STATUS_PLAYING && match_has_finished(match, own_seat);
    seating->bank_ms = seating->seats[own_seat].bank_ms;
    seating->bank_is_low = seating->bank_ms < LOW_BANK_MS;
    seating->clock_ms = seating->seats[own_seat].clock_ms;
    seating->clock_seconds = (seating->clock_ms + 999) / 1000;
}

void room_match_view_init(RoomMatchView *shown, const Room *room, int seat, size_t offset)
{
    const Match *match = room->match;
    shown->events = (Buffer){0};
    Events events = match_events(match, seat, offset, &shown->events);
    fill_seating(shown, room, seat);
    Value view = match_view(match, seat, &shown->view);
    ViewHead *head = (ViewHead *)(void *)&shown->view;
    head->seating = (Value){&room_seating, &shown->seating};

    bool board_changed = false;
    EVENT_EACH (events, event)
        board_changed |= !event->message->board_unchanged;
    shown->moved = (Moved){
        .events = events,
        .view = view,
        .seating = head->seating,
        .players = {shown->names, (size_t)match->seats},
        .game = games[match->game]->name,
        .mode = match->mode,
        .over = seat != NO_SEAT && !room_is_playing(room),
        .quiet = !board_changed && room_is_playing(room),
    };
}

void room_match_view_fini(RoomMatchView *shown)
{
    buffer_fini(&shown->events);
}
