"""Two nodes on PostgreSQL: what players cost the database, and how long a move takes to cross."""

import json
import os
import signal
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import crowd
from servers import BUILD, Server, oraksil, scratch
from wires import Json

NOBODY = 65534


@dataclass
class Database:
    url: str
    pid: int

    def cpu_us(self) -> float:
        processes = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()
        counts = (Path(f"/proc/{pid}/schedstat").read_text().split()[0] for pid in processes)
        return sum(map(int, counts)) / 1000

    def log_bytes(self) -> int:
        query = "SELECT pg_current_wal_lsn() - '0/0'"
        return int(subprocess.check_output([program("psql"), "-XAtc", query, self.url]))


def program(name: str) -> Path:
    return max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))


@contextmanager
def postgres() -> Iterator[Database]:
    user = None if os.getuid() else NOBODY
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:  # on a disk, and open to that user
        os.chmod(folder, 0o777)
        setup = f"-D {folder}/data -U arcade -A trust -E UTF8 --no-locale --no-sync".split()
        subprocess.check_output([program("initdb"), *setup], user=user, cwd=folder)
        command = [str(program("postgres")), "-D", f"{folder}/data", "-k", folder, "-h", ""]
        with subprocess.Popen(command, user=user, cwd=folder, stderr=subprocess.DEVNULL) as process:
            try:
                ready = [str(program("pg_isready")), "-qh", folder]
                while process.poll() is None and subprocess.call(ready):
                    time.sleep(0.05)
                yield Database(f"postgres://arcade@/postgres?host={folder}", process.pid)
            finally:
                process.send_signal(signal.SIGINT)


def play_alone(database: Database, nodes: list[Server], count: int, seconds: int) -> None:
    """Each sends a request a second, in hangman or the roguelike."""
    with ExitStack() as stack:
        players = [stack.enter_context(closing(crowd.Client(nodes[i % 2]))) for i in range(count)]
        for number, player in enumerate(players, 2):
            player.ask("login", name=f"p{number}", password=crowd.PASSWORD)
        views = [player.ask("new", game="rogue")["view"] for player in players]
        cpu, log, began = database.cpu_us(), database.log_bytes(), time.monotonic()
        for step in range(count * seconds):
            time.sleep(max(began + step / count - time.monotonic(), 0))
            i = step % count
            # Resigning now and then spreads the ends of matches evenly, one in twelve requests.
            if views[i]["status"] != "playing":
                reply = players[i].ask("new", game=("hangman", "rogue")[i // 2 % 2])
            elif (step // count + i) % 12:
                reply = players[i].ask("move", move=views[i]["legal"][0])
            else:
                reply = players[i].ask("resign")
            views[i] = reply["view"]
        cpu, log, steps = database.cpu_us() - cpu, database.log_bytes() - log, count * seconds
        rate = steps / (time.monotonic() - began)
        print(
            f"  {count:,} solo players, {rate:,.0f} requests a second:"
            f" {cpu / steps:.0f} µs of its CPU and {log / steps:,.0f} bytes of WAL a request"
        )


def duel_across(database: Database, nodes: list[Server], moves: int) -> None:
    with closing(Json(nodes[0])) as host, closing(Json(nodes[1])) as guest:
        guest.ask("join", room=json.loads(host.ask("create", game="baseball"))["room"])
        host.ask("start")
        host.ask("move", move="123")
        guest.ask("move", move="123")
        host.ask("ping")
        cpu = database.cpu_us()
        replies, updates = [], []
        for _ in range(moves):
            began = time.perf_counter()
            host.ask("move", move="456")
            assert b'"update"' in guest.receive()
            updates.append(time.perf_counter() - began)
            began = time.perf_counter()
            assert '"ok":true' in guest.ask("move", move="456")
            replies.append(time.perf_counter() - began)
        cpu = (database.cpu_us() - cpu) / moves / 2
        print(f"  a duel across nodes: {cpu:.0f} µs of its CPU a move")
    for name, times in (("an update from another node", updates), ("a reply from there", replies)):
        cuts = statistics.quantiles(times, n=100)
        print(f"  {name}: p50 {cuts[49] * 1000:.2f} ms, p99 {cuts[98] * 1000:.2f} ms")


def report(seconds: int) -> None:
    print("\nPostgreSQL under two nodes")
    with ExitStack() as stack:
        database, folder = stack.enter_context(postgres()), stack.enter_context(scratch())
        crowd.fill(f"{folder}/file.db", 10_000, veterans=1)
        subprocess.check_output([BUILD / "oraksil", "migrate", f"{folder}/file.db", database.url])
        options = ("--store", database.url, "--admin-socket")
        nodes = [stack.enter_context(oraksil(*options, f"{folder}/{name}")) for name in "ab"]
        for count in (200, 2000):
            play_alone(database, nodes, count, seconds)
        duel_across(database, nodes, 100 * seconds)
