// Leaderboards.
#include "server/commands/records/records.h"
#include "server/scores/ranking.h"
#include "server/session/task.h"

enum { PLACES_OF_ONE = 10, PLACES_OF_EACH = 3, MOST_PAGES = 1000 };

typedef struct {
    const char *game;
    bool bots, people;
    int32_t board, page; // 0 for all boards, or one more than a BoardKind
} TopRequest;

typedef struct {
    const char *game;
    BoardKind kind;
    Board board;
    const Placing *you;

    BoardName name;
} BoardView;

typedef struct {
    Task task;
    int64_t player;
    int32_t count, places, skipped, next_page;
    bool guest, bots;
    BoardView boards[GAME_MOST * BOARDS];
} Top;

static const Message placing_part = {
    PART(Placing, FIELD(Placing, rank, AS_INT), FIELD(Placing, name, AS_CHARS),
         FIELD(Placing, score, AS_INT), FIELD(Placing, provisional, AS_BOOL, .optional = true))};

static const Message listing_part = {
    PART(BoardView, FIELD(BoardView, game, AS_STRING),
         FIELD_NAMED("board", BoardView, kind, AS_ENUM(board_kind_names)),
         FIELD_NAMED("players", BoardView, board.players, AS_INT),
         FIELD_NAMED("top", BoardView, board.best, AS_ARRAY(placing_part, BoardView, board.count)),

         FIELD(BoardView, you, AS_POINTER(placing_part)))};

static const Message top_reply = {
    MESSAGE("top", "reply.top", Top, FIELD(Top, boards, AS_ARRAY(listing_part, Top, count)),
            FIELD(Top, bots, AS_BOOL), FIELD(Top, next_page, AS_INT, .optional = true),
            FIELD(Top, guest, AS_BOOL, .screen_only = true))};

static void read_boards(Task *task)
{
    Top *top = (Top *)task;
    for (int i = 0; i < top->count && task->status == STORE_OK; i++)
        task->status = store_read_board(task->store,
                                        &(BoardQuery){top->boards[i].name.text, top->bots,
                                                      top->skipped, top->places, top->player},
                                        &top->boards[i].board);
}

static void mark_if_provisional(Placing *placing)
{
    placing->provisional = placing->score < 0;
    placing->score += placing->provisional ? PROVISIONAL_OFFSET : 0;
}

static void on_read(Task *task)
{
    Top *top = (Top *)task;
    for (BoardView *listing = top->boards; listing < top->boards + top->count; listing++) {
        SET_STRING(listing->board.own.name, player_name(task->session->player));
        mark_if_provisional(&listing->board.own);
        for (int i = 0; i < listing->board.count; i++)
            mark_if_provisional(&listing->board.best[i]);
        int32_t seen = top->skipped + PLACES_OF_ONE;
        if (top->places == PLACES_OF_ONE && listing->board.players > seen &&
            seen < MOST_PAGES * PLACES_OF_ONE)
            top->next_page = seen / PLACES_OF_ONE + 1;
        listing->you = listing->board.own.rank ? &listing->board.own : NULL;
    }
    session_reply(task->session, &top_reply, top);
}

static void run_top(Session *session, const void *object)
{
    const TopRequest *request = object;
    int only = request->game ? command_find_game(session, request->game) : 0;
    if (only < 0)
        return;
    const Registration *registration = session->player->registration;
    Top *top = task_create(session, sizeof *top, NULL);
    top->player = registration ? session->player->id : 0;
    top->bots = request->bots || (!request->people && registration && registration->bot);
    top->guest = !registration;
    top->places = request->game || request->page ? PLACES_OF_ONE : PLACES_OF_EACH;
    top->skipped = MAX(request->page - 1, 0) * PLACES_OF_ONE;
    int first_kind = MAX(request->board - 1, 0),
        kinds = request->game && !request->board ? BOARDS : 1;
    for (int game = only; game < (request->game ? only + 1 : (int)game_count); game++)
        for (int kind = first_kind; kind < first_kind + kinds; kind++)
            top->boards[top->count++] = (BoardView){
                .game = games[game]->name, .kind = kind, .name = ranking_board_name(game, kind)};
    task_read(&top->task, read_boards, on_read);
}

const Command command_top = {
    .request = REQUEST(
        "top", TopRequest, FIELD(TopRequest, game, AS_STRING, .optional = true),
        FIELD(TopRequest, bots, AS_BOOL, .optional = true),
        FIELD(TopRequest, people, AS_BOOL, .optional = true),
        FIELD(TopRequest, board, AS_ENUM(NAMES("all", "solo", "rating", "arena")), .optional = true,
              .by_value = true),
        FIELD(TopRequest, page, AS_INT_IN(1, MOST_PAGES), .optional = true, .by_value = true)),
    .topic = TOPIC_RECORDS,
    .run = run_top,
    .sends = MESSAGES(&top_reply),
};
