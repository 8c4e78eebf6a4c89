"""The benchmark's sections. scripts/bench builds what they need and runs this."""

import argparse
import resource
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass

import crowd
import largest
import nodes
import wide
from servers import (
    BUILD,
    PEERS,
    Figures,
    Server,
    certificate,
    oraksil,
    peer,
    redis,
    run_client,
    scratch,
)

CONNECTIONS = 64


@dataclass
class Effort:
    rounds: int
    seconds: int


@dataclass
class Case:
    server: Server
    workload: str
    argument: str = ""
    registered: bool = False
    connections: int = CONNECTIONS
    transport: str = ""

    def run(self, depth: int, seconds: int, label: str) -> Figures:
        server = self.server
        port = server.port if self.workload == "text" else server.json_port
        port = server.others.get({"websocket": "web"}.get(self.transport, self.transport), port)
        extra = [self.argument or server.script] + ([label] if self.registered else [])
        arguments = [self.workload, port, server.pid, self.connections, depth, seconds, *extra]
        return run_client("load", *arguments, transport=self.transport)


def compare(title: str, cases: dict[str, Case], depth: int, effort: Effort) -> dict[str, Figures]:
    """Runs the cases in turn, round after round, so that drift meets them all alike."""
    runs: dict[str, list[Figures]] = {name: [] for name in cases}
    for turn in range(effort.rounds):
        for number, (name, case) in enumerate(cases.items()):
            runs[name].append(case.run(depth, effort.seconds, f"d{depth}r{turn}c{number}n"))
    print(f"\n{title:34}{'requests/s':>12}{'CPU µs':>9}{'p50 µs':>9}{'p99 µs':>9}")
    medians = {}
    for name, results in runs.items():
        row = medians[name] = {
            key: statistics.median(r[key] for r in results) for key in results[0]
        }
        latency = f"{row['p50_us']:9.0f}{row['p99_us']:9.0f}"
        print(f"  {name:32}{row['rate']:12,.0f}{row['cpu_us']:9.2f}{latency}", flush=True)
    return medians


def verdict(what: str, value: float, most: float | None = None, least: float | None = None) -> None:
    met = (most is None or value <= most) and (least is None or value >= least)
    goal = f"at least {least:.4g}" if most is None else f"at most {most:.4g}"
    print(f"  {what}: {value:,.2f} (goal: {goal}; {'met' if met else 'MISSED'})", flush=True)


def in_flight(depth: int) -> str:
    return "one in flight" if depth == 1 else f"{depth} pipelined"


def guests(effort: Effort) -> None:
    with ExitStack() as stack:
        ours = stack.enter_context(oraksil())
        cases = {
            "libuv echo": Case(stack.enter_context(peer(BUILD / "tests/echo")), "echo"),
            "Node baseball": Case(
                stack.enter_context(peer("node", PEERS / "node_baseball.js")), "baseball"
            ),
            "Redis baseball": Case(stack.enter_context(redis()), "redis"),
            "baseball": Case(ours, "baseball"),
            "baseball, coloured text": Case(ours, "text"),
            "hangman": Case(ours, "hangman"),
            "rogue": Case(ours, "rogue"),
        }
        for depth in (1, 32):
            rows = compare(f"Guests, {in_flight(depth)}", cases, depth, effort)
            cpu = {name: row["cpu_us"] for name, row in rows.items()}
            share = 1 / 2 if depth == 1 else 1 / 4
            verdict("CPU against Node", cpu["baseball"] / cpu["Node baseball"], share)
            verdict("CPU against Redis", cpu["baseball"] / cpu["Redis baseball"], share)
            verdict("text against JSON", cpu["baseball, coloured text"] / cpu["baseball"], 1)
            if depth == 1:
                verdict("CPU against the echo", cpu["baseball"] / cpu["libuv echo"], 1.25)


def transports(effort: Effort) -> None:
    with ExitStack() as stack:
        ours = stack.enter_context(oraksil())
        secured = stack.enter_context(oraksil(*stack.enter_context(certificate())))
        theirs = stack.enter_context(peer("node", PEERS / "node_baseball.js", "ws"))
        cases = {
            "Node baseball behind ws": Case(theirs, "baseball", transport="websocket"),
            "baseball over WebSocket": Case(ours, "baseball", transport="websocket"),
            "baseball over TLS": Case(secured, "baseball", transport="tls"),
        }
        for depth in (1, 32):
            node, own, _ = compare(f"Transports, {in_flight(depth)}", cases, depth, effort).values()
            verdict("CPU over WebSocket against Node", own["cpu_us"] / node["cpu_us"], 0.5)


def registered(effort: Effort) -> None:
    with oraksil() as ours, redis("--appendonly", "yes", "--appendfsync", "always") as theirs:
        cases = {
            "Redis, appendfsync always": Case(theirs, "redis"),
            "baseball": Case(ours, "baseball", registered=True),
            "hangman": Case(ours, "hangman", registered=True),
            "rogue": Case(ours, "rogue", registered=True),
        }
        for depth in (1, 32):
            rows = compare(f"Registered, {in_flight(depth)}", cases, depth, effort)
            ratio = rows["baseball"]["rate"] / rows["Redis, appendfsync always"]["rate"]
            verdict("requests against Redis", ratio, least=1 if depth == 1 else 2)


def time_start(store: str) -> float:
    began = time.monotonic()
    with oraksil("--store", store):
        return (time.monotonic() - began) * 1000


def million(effort: Effort) -> None:
    players = 1_000_000 if effort.rounds > 1 else 100_000
    with scratch() as folder:
        store = f"{folder}/large.db"
        crowd.fill(store, players)
        print(f"\nWith {players:,} stored players")
        print(f"  start that checks the whole store: {time_start(store) / 1000:.1f} s")
        verdict("start in ms", statistics.median(time_start(store) for _ in range(5)), 50)
        with oraksil("--store", store) as server:
            for name, p99 in crowd.time_requests(server, players).items():
                verdict(f"p99 of {name} in ms", p99, 5)
            grown = crowd.growth_after_visits(server, players)
            print(f"  resident bytes left by each player who came and went: {grown:,.0f}")


def commands(effort: Effort) -> None:
    for scale in (1, 10) if effort.rounds > 1 else (1,):
        verdict("longest hold on the loop in ms", wide.report(scale, min(effort.rounds, 3)), 2)


def extremes(effort: Effort) -> None:
    verdict("longest hold on the loop in ms", largest.report(min(effort.rounds, 3)), 2)


def company(effort: Effort) -> None:
    duel_count, count, seconds = 7500, 5000, 2 * effort.rounds

    def run(kind: str, server: Server, size: int = count) -> Figures:
        return run_client("company", kind, server.json_port, server.pid, size, seconds)

    with oraksil() as server:
        duels = run("duels", server, duel_count)
    print(f"\n{duel_count:,} duels, each moving once a second: {duels['cpu_us']:.1f} µs a move")
    verdict("p99 from a move to the opponent's update in ms", duels["p99_us"] / 1000, 5)
    with oraksil() as server:
        ours = run("spectators", server)["cpu_us"]
    with peer(BUILD / "tests/fanout") as server:
        bare = run("bare", server)["cpu_us"]
    print(f"{count:,} spectators: {ours:.2f} µs of CPU a delivery, and {bare:.2f} for a bare write")
    verdict("CPU against the bare writes", ours / bare, 1.5)


def coach(effort: Effort) -> None:
    print("\nThe coach, in ms at the median and at worst, over every turn of whole matches")
    games: dict[str, dict[str, object]] = {
        "baseball": {"game": "baseball"},
        "baseball, 5 digits and 0": {"game": "baseball", "options": {"digits": 5, "zero": True}},
        "hangman": {"game": "hangman"},
        "rogue": {"game": "rogue"},
    }
    with oraksil() as server, closing(crowd.Client(server)) as client:
        for name, fields in games.items():
            times: dict[str, list[float]] = {"hint": [], "review": []}
            for _ in range(4 * effort.rounds):
                view = client.ask("new", **fields)["view"]
                while view["status"] == "playing":
                    best = client.ask("hint")["note"]["best"]
                    times["hint"].append(client.last_ms)
                    view = client.ask("move", move=best)["view"]
                client.ask("review")
                times["review"].append(client.last_ms)
            cells = (f"{op} {statistics.median(t):.1f}, {max(t):.1f}" for op, t in times.items())
            print(f"  {name}: {'; '.join(cells)}")
        bot = [sys.executable, "-B", str(BUILD.parents[1] / "scripts/bots/baseball.py")]
        began = time.monotonic()
        subprocess.run([*bot, "--port", str(server.json_port), "solo", "10000"], check=True)
        verdict("seconds for the Python bot's 10,000 matches", time.monotonic() - began, 5)


def start_match(server: Server, game: str) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", server.json_port))
    connection.sendall(b'{"op":"new","game":"%s"}\n' % game.encode())
    with connection.makefile("rb") as lines:
        lines.readline()
        assert b'"ok":true' in lines.readline()
    return connection


def idle(effort: Effort) -> None:
    count = 10_000
    print(f"\nResident bytes for each of {count:,} idle connections in a match")
    for game in ("baseball", "hangman", "rogue"):
        with oraksil() as server, ExitStack() as connections:
            start_match(server, game).close()
            before = server.resident_bytes()
            for _ in range(count):
                connections.enter_context(start_match(server, game))
            verdict(game, (server.resident_bytes() - before) / count, 2000)


def postgres(effort: Effort) -> None:
    nodes.report(2 * effort.rounds + 2)


def balance(effort: Effort) -> None:
    runs = 20_000 if effort.rounds > 1 else 2_000
    print(f"\nRoguelike runs cleared, of {runs:,}", flush=True)
    subprocess.run([str(BUILD / "tests/balance"), str(runs)], check=True)


SECTIONS: dict[str, Callable[[Effort], None]] = {
    section.__name__: section
    for section in (
        guests,
        transports,
        registered,
        million,
        commands,
        extremes,
        company,
        coach,
        idle,
        postgres,
        balance,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("--quick", action="store_true", help="one short round instead of five")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    arguments = parser.parse_args()
    for name in set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {name}")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    for name in arguments.sections or SECTIONS:
        SECTIONS[name](Effort(1, 1) if arguments.quick else Effort(5, 1))


if __name__ == "__main__":
    main()
