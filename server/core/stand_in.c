#include "server/core/stand_in.h"

#include <sys/param.h>

#include "server/core/guard.h"
#include "server/core/letters.h"
#include "server/core/linger.h"
#include "server/core/matchmaking.h"
#include "server/core/output.h"
#include "server/core/player.h"
#include "server/core/room_commands.h"
#include "server/core/table.h"
#include "server/core/text_codec.h"
#include "server/core/visit.h"

enum { REPORT_BYTES = 32 << 10 };

typedef struct {
    int64_t node, id;
} VisitKey;

typedef struct Visit {
    VisitKey key;
    Session session;
    Charge charge;
    Counters told; // as its home knows them
    int64_t told_match;
    int32_t throttle_ms;
    bool asked, done_when_quiet;
    UT_hash_handle hh;
} Visit;

static Visit *find_visit(const Delivery *delivery, int64_t id)
{
    Visit *visit;
    VisitKey key = {delivery->sender, id};
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it hashes by the byte
    HASH_FIND(hh, delivery->arcade->visits, &key, sizeof key, visit);
    return visit;
}

static void destroy(Visit *visit)
{
    HASH_DEL(visit->session.arcade->visits, visit);
    session_fini(&visit->session);
    charge_fini(&visit->charge);
    guard_depart(&visit->session.peer);
    counters_fini(&visit->told);
    free(visit);
}

static void evict(Charge *charge)
{
    session_evict(&CONTAINER_OF(charge, Visit, charge)->session);
}

// Takes a report's worth of output, cut between characters. The caller frees it.
static char *take_output(Session *session)
{
    Span sendable = output_sendable(session);
    const char *bytes = sendable.count ? sendable.items : "";
    size_t length = MIN(sendable.count, REPORT_BYTES);
    while (length < sendable.count && (bytes[length] & 0xc0) == 0x80)
        length--;
    char *output = memory_format("%.*s", (int)length, bytes);
    output_sent(session, length);
    return output;
}

void stand_in_serve(Session *session)
{
    Visit *visit = CONTAINER_OF(session, Visit, session);
    Arcade *arcade = session->arcade;
    charge_set(&visit->charge, sizeof *visit + output_waiting(session));
    if (cluster_is_backed_up(arcade) && !arcade->stopping) // its output waits, within its limit
        return;
    Player *player = session->player;
    char *output = take_output(session);
    bool quiet = output_is_empty(session) && !session->task;
    Buffer changes = {0};
    const Match *finished = LIST_ITEM(player->finished.last, Match, link);
    if (!quiet || (finished && (finished->sealed || finished->id == visit->told_match)))
        finished = NULL;
    if (quiet) {
        counters_write_changes(&player->counters, &visit->told, &changes);
        buffer_fini(&session->output);
    }
    if (finished)
        visit->told_match = finished->id;
    VisitReport report = {
        .visit = visit->key.id,
        .output = output,
        .changes = buffer_string(&changes),
        .place = place_of(session),
        .seat = finished ? finished->seat : 0,
        .throttle_ms = quiet && visit->done_when_quiet ? visit->throttle_ms : 0,
        .stored = player->registration != NULL,
        .partial = output_sendable(session).count > 0,
        .done = quiet && visit->done_when_quiet,
        .over = quiet && visit->asked && (!player->member || session->closing),
    };
    visit->done_when_quiet &= !quiet;
    if (*output || report.done || report.over)
        cluster_send_match(arcade, visit->key.node, &letter_report, &report, finished);
    buffer_fini(&changes);
    free(output);
    if (report.partial)
        session_wake(session);
    if (report.over)
        destroy(visit);
}

void stand_in_relieve(Player *player)
{
    if (!player->member || !player->member->room)
        return;
    Account account = {.id = player->registration->id, .bot = player->registration->bot};
    SET_STRING(account.name, player_name(player));
    Buffer counters = {0};
    counters_write_all(&player->counters, &counters);
    Player *stand_in =
        player_create_stand_in(player->arcade, player->number, &account, buffer_string(&counters));
    buffer_fini(&counters);
    charge_move(&stand_in->charge, player->charge.quota);
    linger_allow(stand_in);
    linger_begin(stand_in);
    member_hand_over(player->member, stand_in);
}

void stand_in_hand_back(Player *player)
{
    Player *former = player->arcade->cluster
                         ? player_find_stand_in(player->arcade, player_shown_name(player).text)
                         : NULL;
    if (!former || former == player || player->member)
        return;
    linger_forbid(former);
    member_hand_over(former->member, player);
    if (former->session)
        session_wake(former->session);
    player_release(former);
}

static void answer_place(Arcade *arcade, const char *name, Asker *asker)
{
    static const Message here = {EMPTY_MESSAGE(NULL, NULL)};
    if (player_find_stand_in(arcade, name))
        inquiry_answer(asker, &here, NULL);
}

const Matter matter_place = {"place", answer_place};

static void take_identity(Visit *visit, const Arrival *arrival)
{
    Session *session = &visit->session;
    Player *former = session->player;
    member_catch_up(former->member);
    Match *match = session->match;
    Account account = {.id = arrival->account, .bot = arrival->bot};
    SET_STRING(account.name, arrival->name);
    Player *player =
        player_create_stand_in(session->arcade, arrival->number, &account, arrival->counters);
    if (former->member) // a guest has registered
        member_hand_over(former->member, player);
    session_become(session, player);
    session->match = player->member && player->member->room && match == player->member->room->match
                         ? match
                         : NULL;
    counters_fini(&visit->told);
    counters_diff(&player->counters, &visit->told, NULL);
}

static void on_arrival(const Delivery *delivery, const void *letter)
{
    const Arrival *arrival = letter;
    Arcade *arcade = delivery->arcade;
    Visit *visit = find_visit(delivery, arrival->visit);
    if (!visit && (arcade->stopping || !arrival->begins))
        return;
    if (!visit) {
        visit = memory_zeroed(sizeof *visit);
        visit->key = (VisitKey){delivery->sender, arrival->visit};
        HASH_ADD(hh, arcade->visits, key, sizeof visit->key, visit);
        Peer peer = {.quota = quota_open(arcade, NULL), .stands_in = true};
        charge_init(&visit->charge, peer.quota, evict);
        session_init(&visit->session, arcade, arrival->audience, peer);
    }
    Session *session = &visit->session;
    if (arrival->begins || (arrival->account && !session->player->registration))
        take_identity(visit, arrival);
    const Language *language = texts_language(&arcade->content->texts, arrival->lang);
    session->screen = (Screen){language ? language : arcade->language, arrival->layout,
                               arrival->color, (uint8_t)arrival->width};
    session->player->ignored.length = 0;
    buffer_append(&session->player->ignored, arrival->ignored,
                  (size_t)arrival->ignored_count * sizeof(Ignored));
}

static void run_command(Session *session, const char *name, const cJSON *json)
{
    const Command *command = command_find(name);
    if (command)
        command_execute_json(session, command, json);
    else
        session_refuse_as(session, &refusal_unknown_op, name);
}

// What a login's reply says of a place on its own node comes as pushes from another.
static void come_back(Session *session)
{
    stand_in_hand_back(session->player);
    const Member *member = session->player->member;
    if (!member || !member->room)
        return;
    if (member->role == ROLE_PLAYER) {
        session->match = member->room->match;
        room_announce(member->room, "back", member->name, NULL);
    }
    if (room_is_playing(member->room))
        table_remind(member);
}

static void on_errand(const Delivery *delivery, const void *letter)
{
    const Errand *errand = letter;
    Visit *visit = find_visit(delivery, errand->visit);
    if (!visit) {
        cluster_send(delivery->arcade, delivery->sender, &letter_report,
                     &(VisitReport){.visit = errand->visit, .over = true});
        return;
    }
    Session *session = &visit->session;
    session->with_text = errand->with_text;
    session->refused = false;
    session->answering = true;
    session->arcade->throttle_ms = 0;
    member_catch_up(session->player->member);
    if (errand->kind == ERRAND_RETURN)
        come_back(session);
    else if (errand->kind == ERRAND_PAIR)
        matchmaking_pair_or_leave(session, game_find(errand->text), (uint64_t)errand->waited_ms);
    else if (errand->kind == ERRAND_TYPED && session_live_match(session))
        text_input_move(session, errand->text);
    else
        run_command(session, errand->kind == ERRAND_TYPED ? "move" : errand->text,
                    delivery->enclosure);
    session->answering = false;
    visit->throttle_ms = (int32_t)session->arcade->throttle_ms;
    visit->asked = true;
    visit->done_when_quiet = errand->kind != ERRAND_PAIR || session->player->member;
    session_wake(session);
}

static void on_departure(const Delivery *delivery, const void *letter)
{
    const Departure *departure = letter;
    Visit *visit = find_visit(delivery, departure->visit);
    if (!visit)
        return;
    if (departure->leaves)
        rooms_step_out(&visit->session);
    if (departure->lingers && visit->session.player->member)
        linger_allow(visit->session.player);
    destroy(visit);
}

void stand_ins_forget_node(Arcade *arcade, int64_t node)
{
    Visit *visit, *next;
    HASH_ITER(hh, arcade->visits, visit, next)
    if (visit->key.node == node)
        destroy(visit);
}

static const Message ignored_part = {PART(Ignored, FIELD(Ignored, number, AS_INT)), .bare = true};

const LetterKind letter_arrive = {
    LETTER("arrive", Arrival, FIELD(Arrival, visit, AS_INT), FIELD(Arrival, begins, AS_BOOL),
           FIELD(Arrival, number, AS_INT), FIELD(Arrival, account, AS_INT),
           FIELD(Arrival, name, AS_STRING), FIELD(Arrival, counters, AS_STRING),
           FIELD(Arrival, lang, AS_STRING), FIELD(Arrival, bot, AS_BOOL),
           FIELD(Arrival, color, AS_BOOL),
           FIELD(Arrival, audience, AS_INT_IN(AUDIENCE_PERSON, AUDIENCE_JSON)),
           FIELD(Arrival, layout, AS_INT_IN(0, LAYOUTS - 1)), FIELD(Arrival, width, AS_INT),
           FIELD(Arrival, ignored, AS_ARRAY(ignored_part, Arrival, ignored_count))),
    on_arrival};
const LetterKind letter_request = {
    LETTER("request", Errand, FIELD(Errand, visit, AS_INT),
           FIELD(Errand, kind, AS_ENUM(NAMES("command", "typed", "return", "pair"))),
           FIELD(Errand, text, AS_STRING), FIELD(Errand, with_text, AS_BOOL),
           FIELD(Errand, waited_ms, AS_INT)),
    on_errand};
const LetterKind letter_depart = {LETTER("depart", Departure, FIELD(Departure, visit, AS_INT),
                                         FIELD(Departure, leaves, AS_BOOL),
                                         FIELD(Departure, lingers, AS_BOOL)),
                                  on_departure};
