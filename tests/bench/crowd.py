"""A store with very many players, and the time that reading it takes."""

import json
import random
import socket
import sqlite3
import statistics
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

from servers import Server, oraksil

PASSWORD = "benchmark"
# That password under Argon2id's least cost, so that timing a login leaves hashing aside.
CHEAP_HASH = (
    "$argon2id$v=19$m=8,t=1,p=1$xvKhiEL6B/saNiWOjEd7hg"
    "$Y8BPAQHP83ADYKxi0QZ67aI9S5tKpKJ5IkURrA39xWQ"
)
VETERANS = 500  # players with a full history and matches in progress
GAMES = ("hangman", "baseball", "rogue")

# The player p1, made by real play, is copied. The copies' matches get ids in a far epoch.
COPY_PLAYER = """
    CREATE TEMP TABLE n (i INTEGER PRIMARY KEY);
    WITH RECURSIVE up(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM up WHERE i < {players})
        INSERT INTO n SELECT i FROM up;
    INSERT INTO players (id, name, name_key, likeness, password_hash, finished)
        SELECT i, 'p' || i, 'p' || i, 'p' || i, '{hash}', 200 * (i <= {veterans}) FROM n;
    INSERT INTO counters SELECT i, name, value FROM n CROSS JOIN counters
        WHERE player = {original};
    INSERT INTO scores SELECT i, board, abs(random()) % 1001 FROM n CROSS JOIN scores
        WHERE player = {original};
    DELETE FROM score_counts;
    INSERT INTO score_counts SELECT board, score, count(*) FROM scores GROUP BY 1, 2;
    INSERT INTO finished_matches
        SELECT ((1000 << 40) + number * {veterans} + i) * 8, i, number, game, mode, outcome,
            measure, ended_at, day, record, sequence, hinted
        FROM finished_matches, n WHERE i <= {veterans};
    INSERT INTO open_matches SELECT id + (i << 20), i, record FROM open_matches, n
        WHERE i <= {veterans};
    INSERT INTO open_parts SELECT match + (i << 20), turn, part FROM open_parts, n
        WHERE i <= {veterans};
"""


class Client:
    def __init__(self, server: Server, proxy_header: bytes = b"") -> None:
        self.socket = socket.create_connection(("127.0.0.1", server.json_port))
        self.socket.sendall(proxy_header)
        self.lines = self.socket.makefile("rb")
        self.lines.readline()
        self.last_ms = 0.0

    def ask(self, op: str, **fields: object) -> dict[str, Any]:
        began = time.perf_counter()
        self.socket.sendall(json.dumps({"op": op, **fields}).encode() + b"\n")
        line = self.lines.readline()
        self.last_ms = (time.perf_counter() - began) * 1000
        reply: dict[str, Any] = json.loads(line)
        assert reply["ok"], reply
        return reply

    def close(self) -> None:
        self.lines.close()
        self.socket.close()


def fill(store: str, players: int, veterans: int = VETERANS) -> None:
    with oraksil("--store", store) as server, closing(Client(server)) as client:
        client.ask("register", name="p1", password=PASSWORD)
        for number in range(200 + len(GAMES)):
            game = GAMES[number % len(GAMES)]
            view = client.ask("new", game=game)["view"]
            view = client.ask("move", move=view.get("legal", ["123"])[0])["view"]
            if number < 200 and view["status"] == "playing":
                client.ask("resign")
    with closing(sqlite3.connect(store)) as database:
        (original,) = database.execute("SELECT id FROM players").fetchone()
        script = COPY_PLAYER.format(
            original=original, players=players, veterans=veterans, hash=CHEAP_HASH
        )
        database.executescript(f"PRAGMA cache_size = -500000; BEGIN; {script} COMMIT;")


def time_requests(server: Server, players: int) -> dict[str, float]:
    """Half of the names asked for are veterans', and half anybody's."""
    chance = random.Random(1)

    def name() -> str:
        return f"p{chance.randint(2, chance.choice((VETERANS, players)))}"

    requests: dict[str, Callable[[], dict[str, object]]] = {
        "login": lambda: {"name": name(), "password": PASSWORD},
        "stats": lambda: {"name": name()},
        "top": lambda: {},
        "history": lambda: {"name": name()},
    }
    times: dict[str, list[float]] = {op: [] for op in requests}
    with closing(Client(server)) as client:
        for _ in range(2000):
            for op, fields in requests.items():
                client.ask(op, **fields())
                times[op].append(client.last_ms)
    return {op: statistics.quantiles(each, n=100)[-1] for op, each in times.items()}


def growth_after_visits(server: Server, players: int) -> float:
    """The first visits fill SQLite's cache, which has a fixed size."""
    visits = 10_000
    sizes = []
    for _ in range(3):
        for number in random.sample(range(2, players), visits):
            with closing(Client(server)) as client:
                client.ask("login", name=f"p{number}", password=PASSWORD)
                client.ask("new", game="rogue")
        sizes.append(server.resident_bytes())
    return (sizes[-1] - sizes[-2]) / visits
