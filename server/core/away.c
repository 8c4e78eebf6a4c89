#include "server/core/away.h"

#include "protocol/json_write.h"
#include "server/core/guard.h"
#include "server/core/letters.h"
#include "server/core/player.h"
#include "server/core/room_commands.h"
#include "server/core/shared_match.h"
#include "server/core/throttle.h"
#include "server/core/watching.h"

enum { UPDATE_PACE_MS = 50 };

typedef struct Waiting {
    Task task;
    const Command *command;
    Buffer request; // as JSON
    void (*otherwise)(Session *session, int game, uint64_t since);
    int game;
    uint64_t since;
    bool guessed; // its room's code was counted as a guess
} Waiting;

bool away_takes(const Session *session, const Command *command, const void *request)
{
    if (!session->away || command->route == ROUTE_HOME)
        return false;
    const Place *place = &session->away->place;
    if (command->route != ROUTE_MATCH)
        return command->route == ROUTE_PLACE || *place->room;
    const char *match = field_string(message_field(&command->request, "match"), request);
    return *match ? strcmp(match, place->match.text) == 0 : !session->match;
}

static void introduce(const Session *session, Away *away)
{
    away->outdated = false;
    const Player *player = session->player;
    const Screen *screen = &session->screen;
    Buffer counters = {0};
    counters_write_all(&player->counters, &counters);
    Arrival arrival = {
        .visit = away->id,
        .begins = !away->session,
        .number = player->number,
        .account = player->registration ? player->registration->id : 0,
        .name = player_name(player),
        .counters = buffer_string(&counters),
        .lang = screen->language->code,
        .bot = player_is_bot(player),
        .color = screen->color,
        .audience = session->audience,
        .layout = screen->layout,
        .width = screen->width,
    };
    BUFFER_EACH (&player->ignored, int64_t, number)
        arrival.ignored[arrival.ignored_count++].number = *number;
    cluster_send(session->arcade, away->node, &letter_arrive, &arrival);
    buffer_fini(&counters);
}

static void on_update_due(Deadline *deadline)
{
    Away *away = CONTAINER_OF(deadline, Away, update);
    if (away->outdated)
        away_update(away->session);
}

void away_update(Session *session)
{
    Away *away = session->away;
    if (!away)
        return;
    away->outdated = true;
    if (deadline_is_set(&away->update))
        return;
    if (!cluster_is_cut_off(away->arcade))
        introduce(session, away);
    deadline_set(&away->arcade->deadlines, &away->update, UPDATE_PACE_MS, on_update_due);
}

static void waiting_fini(Task *task)
{
    buffer_fini(&((Waiting *)task)->request);
}

static Waiting *send_errand(Session *session, int64_t node, Errand errand, Value request)
{
    Arcade *arcade = session->arcade;
    Away *away = session->away;
    if (!away || away->node != node) {
        away = memory_zeroed(sizeof *away);
        *away = (Away){.id = ++arcade->last_correspondence, .node = node, .arcade = arcade};
        HASH_ADD(hh, arcade->aways, id, sizeof away->id, away);
        introduce(session, away);
    } else if (away->outdated) {
        introduce(session, away);
    }
    errand.visit = away->id;
    errand.with_text = session->with_text;
    cluster_send_with(arcade, node, &letter_request, &errand, request);
    away->errand = task_create(session, sizeof(Waiting), waiting_fini);
    task_pause(&away->errand->task, NULL);
    return away->errand;
}

static void send_command(Session *session, int64_t node, Errand errand, const Command *command,
                         const void *request)
{
    if (cluster_is_cut_off(session->arcade)) {
        session_refuse_as(session, &refusal_store_failed, "");
        return;
    }
    Waiting *waiting = send_errand(session, node, errand, (Value){&command->request, request});
    waiting->command = command;
    waiting->guessed = session->guessed_room;
    session->guessed_room = false;
    json_write_object(&waiting->request, &command->request, request, JSON_FOR_WIRE);
}

void away_forward(Session *session, int64_t node, const Command *command, const void *request)
{
    send_command(session, node, (Errand){.text = command->request.name}, command, request);
}

void away_type(Session *session, const char *move)
{
    send_command(session, session->away->node, (Errand){.kind = ERRAND_TYPED, .text = move},
                 &command_move, &(MoveRequest){.move = move, .turn = ANY_TURN});
}

void away_return(Session *session, int64_t node)
{
    send_errand(session, node, (Errand){.kind = ERRAND_RETURN}, (Value){0});
}

void away_pair(Session *session, int64_t node, int game, uint64_t since,
               void (*otherwise)(Session *session, int game, uint64_t since))
{
    Errand errand = {.kind = ERRAND_PAIR,
                     .text = games[game]->name,
                     .waited_ms = (int64_t)(session->arcade->deadlines.now - since)};
    Waiting *waiting = send_errand(session, node, errand, (Value){0});
    waiting->otherwise = otherwise;
    waiting->game = game;
    waiting->since = since;
}

static void do_without(Task *task)
{
    Waiting *waiting = (Waiting *)task;
    if (waiting->otherwise)
        waiting->otherwise(task->session, waiting->game, waiting->since);
    if (!waiting->command)
        return;
    if (waiting->command->speaks && waiting->command->route == ROUTE_ROOM) { // not to the lobby
        session_refuse_as(task->session, &refusal_not_in_room, "");
        return;
    }
    cJSON *json = cJSON_Parse(buffer_string(&waiting->request));
    command_execute_json(task->session, waiting->command, json);
    cJSON_Delete(json);
}

static void destroy(Away *away)
{
    Waiting *unanswered = away->errand;
    if (away->session)
        away->session->away = NULL;
    HASH_DEL(away->arcade->aways, away);
    deadline_cancel(&away->arcade->deadlines, &away->update);
    buffer_fini(&away->output);
    free(away);
    if (unanswered)
        task_resume(&unanswered->task, do_without);
}

static void depart(Away *away, Departure departure)
{
    departure.visit = away->id;
    cluster_send(away->arcade, away->node, &letter_depart, &departure);
    destroy(away);
}

void away_end(Session *session, Departure departure)
{
    if (session->away)
        depart(session->away, departure);
}

static Session *session_of(const Away *away)
{
    return away->session ? away->session : away->errand ? away->errand->task.session : NULL;
}

static void take_place(Away *away, Session *session, const Place *place)
{
    bool another = strcmp(place->room, away->place.room) != 0 ||
                   strcmp(place->match.text, away->place.match.text) != 0;
    bool entered = *place->room && strcmp(place->room, away->place.room) != 0;
    away->place = *place;
    if (!place->taken)
        return;
    if (entered && away->errand && away->errand->guessed)
        guard_give_back_room_code(session);
    if (another && (place->role == ROLE_PLAYER || !session_live_match(session)))
        session->match = NULL; // which makes the room's the current one
    if (away->session)
        return;
    away_end(session, (Departure){.leaves = true});
    if (session->player->member)
        member_leave(session->player->member);
    away->session = session;
    session->away = away;
}

static void keep_match(Player *player, const Match *match, int seat, bool stored)
{
    if (match->status == STATUS_PLAYING || seat >= match->seats)
        return;
    Match *keepsake = shared_match_keepsake(match, seat);
    if (player->registration && !stored)
        changes_add_finished(player, keepsake);
    player_remember(player, keepsake);
}

static void on_report(const Delivery *delivery, const void *letter)
{
    const VisitReport *report = letter;
    Away *away;
    HASH_FIND(hh, delivery->arcade->aways, &report->visit, sizeof report->visit, away);
    Session *session = away ? session_of(away) : NULL;
    if (!session || session->closing) {
        if (away)
            depart(away, (Departure){0});
        else if (!report->over)
            cluster_send(delivery->arcade, delivery->sender, &letter_depart,
                         &(Departure){report->visit});
        return;
    }
    buffer_append_string(&away->output, report->output);
    if (report->partial) {
        if (away->errand)
            charge_set(&away->errand->task.charge, sizeof(Waiting) + away->output.capacity);
        return;
    }
    delivery->arcade->throttle_ms = (uint64_t)report->throttle_ms;
    throttle_apply(session);
    if (delivery->match)
        keep_match(session->player, delivery->match, report->seat, report->stored);
    player_take_changes(session->player, report->changes, report->stored);
    take_place(away, session, &report->place);
    Waiting *answered = report->done ? away->errand : NULL;
    if (answered)
        away->errand = NULL;
    session_relay(session, buffer_string(&away->output));
    buffer_fini(&away->output);
    if (report->over)
        destroy(away);
    if (answered)
        task_resume(&answered->task, task_nothing);
}

static void give_up(Away *away)
{
    Place lost = away->place;
    away->place = (Place){0};
    if (away->session && *lost.room)
        room_tell_closed(away->session, lost.room, "shutdown", lost.playing);
    else if (away->session)
        session_push(away->session, &push_watch_ended, NULL);
    destroy(away);
}

// Ending one may run a command, which may end others, or begin a new one with the same node.
void aways_forget_node(Arcade *arcade, int64_t node)
{
    Buffer ids = {0};
    for (const Away *away = arcade->aways; away; away = away->hh.next)
        if (away->node == node || node == POST_EVERYBODY)
            *BUFFER_PUSH(&ids, int64_t) = away->id;
    BUFFER_EACH (&ids, int64_t, id) {
        Away *away;
        HASH_FIND(hh, arcade->aways, id, sizeof *id, away);
        if (away)
            give_up(away);
    }
    buffer_fini(&ids);
}

const LetterKind letter_report = {
    LETTER("report", VisitReport, FIELD(VisitReport, visit, AS_INT),
           FIELD(VisitReport, output, AS_STRING), FIELD(VisitReport, changes, AS_STRING),
           FIELD(VisitReport, place, AS_OBJECT(place_part)),
           FIELD(VisitReport, seat, AS_INT_IN(0, GAME_MOST_SEATS - 1)),
           FIELD(VisitReport, throttle_ms, AS_INT_IN(0, INT32_MAX)),
           FIELD(VisitReport, stored, AS_BOOL), FIELD(VisitReport, partial, AS_BOOL),
           FIELD(VisitReport, done, AS_BOOL), FIELD(VisitReport, over, AS_BOOL)),
    on_report};
