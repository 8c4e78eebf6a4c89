#include "server/match/record.h"

#include <cJSON.h>

#include "protocol/bind.h"
#include "protocol/json_read.h"
#include "protocol/json_write.h"

#define SCALAR_FIELDS                                                                           \
    FIELD_NAMED("match", Record, match.text, AS_CHARS), FIELD(Record, game, AS_CHARS),          \
        FIELD(Record, mode, AS_ENUM(mode_names), .optional = true),                             \
        FIELD(Record, day, AS_INT, .optional = true),                                           \
        FIELD(Record, hinted, AS_BOOL, .optional = true), FIELD(Record, rules_version, AS_INT), \
        FIELD(Record, data, AS_CHARS), FIELD(Record, key, AS_KEY),                              \
        FIELD(Record, answer, AS_CHARS, .optional = true), FIELD(Record, started_at, AS_INT),   \
        FIELD(Record, ended_at, AS_INT, .optional = true)
#define POSITION_FIELDS                                                   \
    FIELD(Record, turn, AS_INT_IN(0, GAME_MOST_MOVES), .optional = true), \
        FIELD(Record, ranked, AS_BOOL, .optional = true)
#define PART_FIELDS \
    FIELD(Record, moves, AS_LIST(message_text_item)), FIELD(Record, events, AS_EVENTS)

const Message record_message = {
    MESSAGE("replay", "reply.replay", Record, SCALAR_FIELDS,
            FIELD(Record, players, AS_LIST(message_text_item), .optional = true),
            FIELD(Record, options, AS_VALUE), PART_FIELDS)};

static const Message position = {
    PART(Record, SCALAR_FIELDS, POSITION_FIELDS,
         FIELD(Record, players, AS_LIST(message_text_item), .optional = true),
         FIELD(Record, options, AS_VALUE), FIELD(Record, state, AS_VALUE),
         FIELD(Record, seat_states, AS_VALUES, .optional = true))};
static const Message other_rules = {REFUSAL(NULL, NULL)};
static const Message part = {PART(Record, PART_FIELDS)};
static const Message scalars = {PART(Record, SCALAR_FIELDS, POSITION_FIELDS)};

void record_init(Record *record, const Match *match)
{
    const Game *game = games[match->game];
    *record = (Record){
        .match = match_name(match->id),
        .mode = match->mode,
        .rules_version = match->rules_version,
        .turn = match->turn,
        .day = match->day,
        .ranked = match->ranked,
        .hinted = match->hinted,
        .key = match->key,
        .started_at = match->started_at,
        .ended_at = match->ended_at,
        .options = {game->options, match_options(match)},
        .state = match_state(match),
        .seat_states = {record->seat_state_list},
        .events = events_since(&match->events, 0),
    };
    SET_STRING(record->game, game->name);
    SET_STRING(record->data, match->fingerprint);
    SET_STRING(record->answer, match_answer(match));
    record->players = match_players(match, record->names);
    for (int seat = 0; match->rules->own_pace && seat < match->seats; seat++)
        record->seat_state_list[record->seat_states.count++] = match_seat_state(match, seat);
    MOVE_EACH (match, move)
        *BUFFER_PUSH(&record->move_list, const char *) = move;
    record->moves = BUFFER_SPAN(&record->move_list, const char *);
}

void record_fini(Record *record)
{
    buffer_fini(&record->move_list);
}

static void write_as(Buffer *out, const Message *message, const Match *match)
{
    Record record;
    record_init(&record, match);
    json_write_object(out, message, &record, JSON_FOR_STORE);
    record_fini(&record);
}

void record_write_finished(Buffer *out, const Match *match)
{
    write_as(out, &record_message, match);
}

void record_write_position(Buffer *out, const Match *match)
{
    write_as(out, &position, match);
}

void record_write_part(Buffer *out, const Match *match)
{
    write_as(out, &part, match);
}

static const cJSON *member(const cJSON *json, const char *name, cJSON_bool (*is)(const cJSON *),
                           Refusal *cause)
{
    const cJSON *found = cJSON_GetObjectItemCaseSensitive(json, name);
    if (is(found))
        return found;
    refusal_set_field(cause, &refusal_missing_field, name);
    return NULL;
}

static const Message *find_event(const Message *const *events, const char *name)
{
    for (; events && *events; events++)
        if (strcmp((*events)->name, name) == 0)
            return *events;
    return NULL;
}

static bool read_event(Match *match, const cJSON *json, Refusal *cause)
{
    const cJSON *name = member(json, "ev", cJSON_IsString, cause);
    if (!name)
        return false;
    const Message *message = find_event(games[match->game]->events, name->valuestring);
    if (!message)
        message = find_event(match->rules->events, name->valuestring);
    if (!message && !(message = find_event(game_common_events, name->valuestring)))
        return refusal_set_field(cause, &refusal_unknown_field, name->valuestring);
    void *object = events_add(&match->events, message);
    if (!bind_json(message, object, json, NAMES("ev"), cause))
        return false;
    if (message == &event_over)
        match->status = ((const Over *)object)->outcome;
    const Placed *placed = message == &event_placed ? object : NULL;
    if (placed && placed->seat >= 0 && placed->seat < match->seats)
        match->outcomes[placed->seat] = (uint8_t)placed->outcome;
    return true;
}

static bool read_move(Match *match, const cJSON *json, Refusal *cause)
{
    if (!cJSON_IsString(json))
        return refusal_set_field(cause, &refusal_not_a_string, "moves");
    match_restore_move(match, json->valuestring);
    return true;
}

// The two lists are empty here, since their items are parsed one by one.
static bool has_lists(const cJSON *json, Refusal *cause)
{
    return member(json, "moves", cJSON_IsArray, cause) &&
           member(json, "events", cJSON_IsArray, cause);
}

// The game's settings file as it is now, if it has one.
static Value settings_of(const Game *game, const GameData *data)
{
    for (size_t i = 0; i < GAME_MOST_FILES; i++)
        if (game->files[i].settings)
            return (Value){game->files[i].row, data->tables[i].rows};
    return (Value){0};
}

static bool read_object(const cJSON *json, const char *name, Value target, Value settings,
                        Refusal *cause)
{
    return cJSON_IsObject(json) ? bind_json_with_settings(target.message, (void *)target.object,
                                                          json, settings, cause)
                                : refusal_set_field(cause, &refusal_missing_field, name);
}

static bool read_state(Match *match, const cJSON *json, const GameData *data, Refusal *cause)
{
    const Game *game = games[match->game];
    if (!data)
        return refusal_set_field(cause, &refusal_missing_field, "ended_at");
    if (match->rules_version != game->rules_version) {
        *cause = (Refusal){.kind = &other_rules, .max = match->rules_version};
        return false;
    }
    Value settings = settings_of(game, &data[match->game]);
    const cJSON *seats = cJSON_GetObjectItem(json, "seat_states");
    for (int seat = 0; match->rules->own_pace && seat < match->seats; seat++)
        if (!read_object(cJSON_GetArrayItem(seats, seat), "seat_states",
                         match_seat_state(match, seat), settings, cause))
            return false;
    return read_object(cJSON_GetObjectItem(json, "state"), "state", match_state(match), settings,
                       cause);
}

static bool read_scalars(const cJSON *json, Record *record, Refusal *cause)
{
    // With "id" and "ok" passed over, a reply to `replay` is a record too.
    static const char *const others[] = {"options", "state", "seat_states", "moves", "events",
                                         "players", "id",    "ok",          "text",  NULL};
    if (!cJSON_IsObject(json))
        return refusal_set(cause, &refusal_bad_json, "");
    return bind_json(&scalars, record, json, others, cause) &&
           (game_find(record->game) >= 0 ||
            refusal_set_field(cause, &refusal_not_a_choice, "game"));
}

static Match *create_blank(const cJSON *json, const Record *record, Refusal *cause)
{
    const char *names[GAME_MOST_SEATS];
    MatchPlan plan = {.id = match_id_of(record->match.text),
                      .game = game_find(record->game),
                      .mode = record->mode,
                      .key = record->key,
                      .players = {names}};
    const ModeRules *rules = game_mode(games[plan.game], plan.mode);
    const cJSON *player;
    cJSON_ArrayForEach (player, cJSON_GetObjectItem(json, "players"))
        if (rules && (int)plan.players.count < rules->most_seats && player->valuestring)
            names[plan.players.count++] = player->valuestring;
    if (rules && (rules->most_seats == 1 || plan.players.count > 1))
        return match_create_blank(&plan);
    refusal_set_field(cause, &refusal_not_a_choice, rules ? "players" : "mode");
    return NULL;
}

static Match *read_head(const cJSON *json, const GameData *data, Record *record, Refusal *cause)
{
    Match *match = read_scalars(json, record, cause) ? create_blank(json, record, cause) : NULL;
    if (!match)
        return NULL;
    match->rules_version = record->rules_version;
    match->turn = record->turn;
    match->day = record->day;
    match->ranked = record->ranked;
    match->hinted = record->hinted;

    match->started_at = record->started_at;
    match->ended_at = record->ended_at;
    SET_STRING(match->fingerprint, record->data);
    Value options = {games[match->game]->options, match_options(match)};
    if (read_object(cJSON_GetObjectItem(json, "options"), "options", options, (Value){0}, cause) &&
        (record->ended_at ? has_lists(json, cause) : read_state(match, json, data, cause)))
        return match;
    match_destroy(match);
    return NULL;
}

// A stored text, with its two long lists taken out, so that each item is parsed by itself.
typedef struct {
    Buffer rest;
    Buffer moves, events; // JsonPiece
} Pieces;

// Leaves the list empty in `rest`.
static bool take_list(JsonPiece member, const char *opening, Buffer *items, Buffer *rest)
{
    size_t length = strlen(opening);
    if (member.length < length || memcmp(member.text, opening, length) != 0 ||
        !json_split((JsonPiece){member.text + length, member.length - length}, '[', items))
        return false;
    buffer_printf(rest, "%s[]", opening);
    return true;
}

// Returns the tree of the rest, or NULL if that is not JSON. Either way it needs pieces_fini().
static const cJSON *pieces_init(Pieces *pieces, const char *text)
{
    *pieces = (Pieces){0};
    Buffer members = {0}, *rest = &pieces->rest;
    bool is_object = json_split((JsonPiece){text, strlen(text)}, '{', &members);
    buffer_append_char(rest, '{');
    BUFFER_EACH (&members, JsonPiece, member) {
        buffer_append_string(rest, member == BUFFER_ITEMS(&members, JsonPiece) ? "" : ",");
        if (!take_list(*member, "\"moves\":", &pieces->moves, rest) &&
            !take_list(*member, "\"events\":", &pieces->events, rest))
            buffer_append(rest, member->text, member->length);
    }
    buffer_append_char(rest, '}');
    buffer_fini(&members);
    return is_object ? json_read(rest->data, rest->length) : NULL;
}

static void pieces_fini(Pieces *pieces)
{
    buffer_fini(&pieces->rest);
    buffer_fini(&pieces->moves);
    buffer_fini(&pieces->events);
    json_read_release();
}

// Without a match it only checks that each item is JSON.
static bool read_list(Match *match, const Buffer *items,
                      bool (*read)(Match *, const cJSON *, Refusal *), Refusal *cause)
{
    BUFFER_EACH (items, JsonPiece, item) {
        const cJSON *json = json_read(item->text, item->length);
        if (!json)
            return refusal_set(cause, &refusal_bad_json, "");
        if (match && !read(match, json, cause))
            return false;
    }
    return true;
}

static bool read_lists(Match *match, const Pieces *pieces, Refusal *cause)
{
    return read_list(match, &pieces->moves, read_move, cause) &&
           read_list(match, &pieces->events, read_event, cause);
}

Match *record_parse(const char *text, const GameData *data, Record *record, Refusal *cause)
{
    Pieces pieces;
    Match *match = read_head(pieces_init(&pieces, text), data, record, cause);
    if (match && !read_lists(match, &pieces, cause)) {
        match_destroy(match);
        match = NULL;
    }
    pieces_fini(&pieces);
    return match;
}

bool record_parse_part(Match *match, const char *text, Refusal *cause)
{
    Pieces pieces;
    bool sound = has_lists(pieces_init(&pieces, text), cause) && read_lists(match, &pieces, cause);
    pieces_fini(&pieces);
    return sound;
}

bool record_is_json(const char *text)
{
    Pieces pieces;
    bool sound = pieces_init(&pieces, text) && read_lists(NULL, &pieces, &(Refusal){0});
    pieces_fini(&pieces);
    return sound;
}

char *record_describe(const Refusal *cause)
{
    if (cause->kind == &other_rules)
        return memory_format("it was played under version %d of the rules", (int)cause->max);
    if (!*cause->field)
        return memory_string("it is not a JSON object");
    return memory_format("\"%s\" is %s", cause->field,
                         cause->kind == &refusal_missing_field   ? "missing"
                         : cause->kind == &refusal_unknown_field ? "unknown"
                                                                 : "not valid");
}

bool record_fits(const Match *recorded, const GameData *data)
{
    return recorded->rules_version == games[recorded->game]->rules_version &&
           strcmp(recorded->fingerprint, data->fingerprint) == 0;
}

Match *record_play_again(const Match *recorded, const GameData *data)
{
    const char *names[GAME_MOST_SEATS];
    Match *match = match_create(&(MatchPlan){.players = match_players(recorded, names),
                                             .id = recorded->id,
                                             .game = recorded->game,
                                             .mode = recorded->mode,
                                             .data = data,
                                             .options = match_options(recorded),
                                             .key = recorded->key});
    match->started_at = recorded->started_at;
    match->ended_at = recorded->ended_at;
    MOVE_EACH (recorded, move)
        if (!match_repeat(match, move))
            break;
    return match;
}
