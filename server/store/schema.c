#include "server/store/internal.h"

static const char first_format[] =
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);"
    // One row for each opening of the store.
    "CREATE TABLE epochs ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  last_batch BIGINT NOT NULL);"
    "CREATE TABLE players ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  name TEXT NOT NULL,"
    "  name_key TEXT NOT NULL UNIQUE,"
    "  password_hash TEXT NOT NULL,"
    "  bot BIGINT NOT NULL DEFAULT 0,"
    "  finished BIGINT NOT NULL DEFAULT 0);"
    "CREATE TABLE tokens ("
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  player BIGINT NOT NULL,"
    "  hash TEXT NOT NULL,"
    "  made_at BIGINT NOT NULL);"
    "CREATE INDEX tokens_of_player ON tokens (player);"
    "CREATE TABLE counters ("
    "  player BIGINT NOT NULL,"
    "  name TEXT NOT NULL,"
    "  value BIGINT NOT NULL,"
    "  PRIMARY KEY (player, name)) WITHOUT ROWID;"

    "CREATE TABLE open_matches ("
    "  id INTEGER PRIMARY KEY,"
    "  player BIGINT NOT NULL,"
    "  record TEXT NOT NULL);"
    "CREATE INDEX open_matches_of_player ON open_matches (player);"
    // Moves and events are only ever added, so saving a long match costs no more than a short one.
    "CREATE TABLE open_parts ("
    "  match BIGINT NOT NULL,"
    "  turn BIGINT NOT NULL,"
    "  part TEXT NOT NULL,"
    "  PRIMARY KEY (match, turn)) WITHOUT ROWID;"
    "CREATE TABLE set_aside (match BIGINT NOT NULL, player BIGINT NOT NULL, text TEXT);"
    // The id is the match's times 8, plus the seat. `number` counts a player's matches.
    "CREATE TABLE finished_matches ("
    "  id INTEGER PRIMARY KEY,"
    "  player BIGINT NOT NULL,"
    "  number BIGINT NOT NULL,"
    "  game TEXT NOT NULL,"
    "  mode TEXT NOT NULL,"
    "  outcome TEXT NOT NULL,"
    "  measure BIGINT NOT NULL,"
    "  ended_at BIGINT NOT NULL,"
    "  day BIGINT NOT NULL,"
    "  record TEXT NOT NULL);"
    "CREATE INDEX finished_matches_of_player ON finished_matches (player, number);"

    "CREATE TABLE scores ("
    "  player BIGINT NOT NULL,"
    "  board TEXT NOT NULL,"
    "  score BIGINT NOT NULL,"
    "  PRIMARY KEY (player, board)) WITHOUT ROWID;"
    "CREATE INDEX scores_in_order ON scores (board, score DESC, player);"
    // A rank is a sum over these few rows, however many players there are.
    "CREATE TABLE score_counts ("
    "  board TEXT NOT NULL,"
    "  score BIGINT NOT NULL,"
    "  players BIGINT NOT NULL,"
    "  PRIMARY KEY (board, score)) WITHOUT ROWID;"
    "CREATE TABLE daily_results ("
    "  day BIGINT NOT NULL,"
    "  game TEXT NOT NULL,"
    "  won BIGINT NOT NULL,"
    "  measure BIGINT NOT NULL,"
    "  players BIGINT NOT NULL,"
    "  PRIMARY KEY (day, game, won, measure)) WITHOUT ROWID;";

static const char second_format[] =
    "ALTER TABLE players ADD COLUMN key_hash TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE players ADD COLUMN lang TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE players ADD COLUMN color BIGINT NOT NULL DEFAULT 0;"
    "ALTER TABLE players ADD COLUMN plain BIGINT NOT NULL DEFAULT 0;"
    // Filled in when the store opens. Not unique, since older names may look alike.
    "ALTER TABLE players ADD COLUMN likeness TEXT NOT NULL DEFAULT '';"
    "CREATE INDEX players_by_likeness ON players (likeness);"

    "CREATE TABLE sanctions ("
    "  kind TEXT NOT NULL,"
    "  subject TEXT NOT NULL,"
    "  ends_at BIGINT NOT NULL,"
    "  reason TEXT NOT NULL,"
    "  PRIMARY KEY (kind, subject));"

    // The rest is for a store that several nodes share. `tenure` numbers a player's lease: it rises
    // each time that another node takes it, and a batch must name the present one.
    "ALTER TABLE players ADD COLUMN node BIGINT NOT NULL DEFAULT 0;"
    "ALTER TABLE players ADD COLUMN tenure BIGINT NOT NULL DEFAULT 0;"
    "CREATE TABLE nodes ("
    "  id INTEGER PRIMARY KEY,"
    "  term BIGINT NOT NULL,"
    "  slot BIGINT NOT NULL,"
    "  beat BIGINT NOT NULL);"
    "CREATE TABLE mail ("
    "  receiver BIGINT NOT NULL,"
    "  sender BIGINT NOT NULL,"
    "  number BIGINT NOT NULL,"
    "  body TEXT NOT NULL,"
    "  PRIMARY KEY (receiver, sender, number));";

// clang-format off
// The counter of that player and game whose name ends so, for a row `c` of GAME.daily.day.
#define DAILY_COUNTER(ending) \
    "coalesce((SELECT value FROM counters WHERE player = c.player" \
    "  AND name = replace(c.name, '.daily.day', '.daily." ending "')), 0)"
// A total over the wins of each player's present arena batch.
#define COUNT_ARENA_WINS(name, total) \
    "INSERT INTO counters SELECT player, game || '.arena." name "', " total \
    "  FROM arena_wins GROUP BY player, game;"
// An estimate of the points of so many matches, from the mean of all that the player has started.
#define ARENA_POINTS(name, matches, condition) \
    "INSERT INTO counters SELECT p.player, replace(p.name, '.ever.points', '." name "')," \
    "  p.value * " matches " / n.value FROM counters p" \
    "  JOIN counters n ON n.player = p.player AND n.name = replace(p.name, '.points', '.played')" \
    "  LEFT JOIN counters f ON f.player = p.player" \
    "    AND f.name = replace(p.name, '.ever.points', '.finished')" \
    "  WHERE p.name LIKE '%.arena.ever.points' AND " condition ";"

static const char third_format[] =
    "ALTER TABLE players ADD COLUMN watchable BIGINT NOT NULL DEFAULT 0;"
    "CREATE TABLE ignored (player INTEGER PRIMARY KEY, ids TEXT NOT NULL);"

    // Practice matches are counted apart, and their `number` is negative. `sequence` counts both
    // kinds, and is 0 in older rows. The index spares a history from reading past each record.
    "ALTER TABLE players ADD COLUMN practiced BIGINT NOT NULL DEFAULT 0;"
    "ALTER TABLE finished_matches ADD COLUMN sequence BIGINT NOT NULL DEFAULT 0;"
    "ALTER TABLE finished_matches ADD COLUMN hinted BIGINT NOT NULL DEFAULT 0;"
    "UPDATE finished_matches SET hinted = 1 WHERE substr(record, 1, 120) LIKE '%\"hinted\":true%';"
    "DROP INDEX finished_matches_of_player;"
    "CREATE INDEX finished_matches_of_player ON finished_matches"
    "  (player, number, sequence, hinted);"

    // It lasts as long as any seat's row of `finished_matches`. `has_shared` spares those who have
    // only played alone from looking here.
    "CREATE TABLE shared_replays (match INTEGER PRIMARY KEY, record TEXT NOT NULL);"
    "ALTER TABLE players ADD COLUMN has_shared BIGINT NOT NULL DEFAULT 0;"

    // A room's match is in `open_matches`, as player 0's. A guest who is kept over a restart has
    // rows there and in `counters` and `ignored`, as an account has.
    "CREATE TABLE rooms (code TEXT PRIMARY KEY, record TEXT NOT NULL);"
    "CREATE TABLE kept_guests (id INTEGER PRIMARY KEY);"

    // The start of the day's match, as an open match is stored.
    "CREATE TABLE daily_challenges ("
    "  day BIGINT NOT NULL,"
    "  game TEXT NOT NULL,"
    "  record TEXT NOT NULL,"
    "  part TEXT NOT NULL,"
    "  PRIMARY KEY (day, game));"
    "CREATE TABLE daily_attempts ("
    "  player BIGINT NOT NULL,"
    "  game TEXT NOT NULL,"
    "  day BIGINT NOT NULL,"
    "  streak BIGINT NOT NULL,"
    "  finished BIGINT NOT NULL,"
    "  won BIGINT NOT NULL,"
    "  measure BIGINT NOT NULL,"
    "  PRIMARY KEY (player, game, day)) WITHOUT ROWID;"
    "CREATE INDEX open_daily_attempts ON daily_attempts (day, game) WHERE finished = 0;";

// Moves what the counters held into the forms of the third.
static const char fourth_format[] =
    "INSERT INTO daily_attempts SELECT player, replace(name, '.daily.day', ''), value, "
    DAILY_COUNTER("streak") ", " DAILY_COUNTER("finished")  ", "
    DAILY_COUNTER("won") ", " DAILY_COUNTER("measure")
    "  FROM counters c WHERE name LIKE '%.daily.day';"
    "INSERT INTO daily_attempts SELECT player, game, day, 0, 1,"
    "  CASE outcome WHEN 'won' THEN 1 ELSE 0 END, measure FROM finished_matches"
    "  WHERE day > 0 AND day = ended_at / 86400 ON CONFLICT DO NOTHING;"
    "DELETE FROM counters WHERE name LIKE '%.daily.finished' OR name LIKE '%.daily.won'"
    "  OR name LIKE '%.daily.measure' OR name LIKE '%.arena.sum' OR name LIKE '%.arena.squares';"

    // A rating dates from its player's last race or duel, which is no later than all that is kept.
    "INSERT INTO counters SELECT player, replace(name, '.played', '.day'), coalesce("
    "  (SELECT max(ended_at) FROM finished_matches WHERE player = c.player"
    "    AND mode IN ('race', 'duel') AND game || '.rating.played' = c.name),"
    "  (SELECT min(ended_at) FROM finished_matches WHERE player = c.player), 0) / 86400"
    "  FROM counters c WHERE name LIKE '%.rating.played';"

    "CREATE TABLE arena_wins AS SELECT f.player, game, measure FROM (SELECT player, game, outcome,"
    "  measure, row_number() OVER (PARTITION BY player, game ORDER BY number DESC) AS age"
    "  FROM finished_matches WHERE mode = 'arena') f JOIN counters c ON c.player = f.player"
    "  AND c.name = game || '.arena.finished' WHERE age <= value AND outcome = 'won';"
    COUNT_ARENA_WINS("wins", "count(*)")
    COUNT_ARENA_WINS("sum", "sum(measure)")
    COUNT_ARENA_WINS("squares", "sum(measure * measure)")
    "DROP TABLE arena_wins;"
    ARENA_POINTS("points", "f.value", "f.value > 0")
    ARENA_POINTS("ranked.points", "200", "n.value >= 200")
    "INSERT INTO counters SELECT player, replace(name, '.ever.', '.ranked.'), 200 FROM counters"
    "  WHERE name LIKE '%.arena.ever.played' AND value >= 200;"
    "DELETE FROM counters WHERE name LIKE '%.arena.ever.points';";
// clang-format on

const char *const schema_steps[] = {first_format, second_format, third_format, fourth_format};
const int schema_step_count = COUNT_OF(schema_steps);
