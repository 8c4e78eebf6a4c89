"""Usage: soak.py [MINUTES]. Exits 1 if the player was slow or the server's memory grew."""

import multiprocessing
import os
import resource
import signal
import statistics
import sys
import time
from collections import defaultdict
from contextlib import closing
from typing import Any

import crowd
import nuisances
from servers import Server, certificate, oraksil

MEMORY_CAP, DESCRIPTORS, PERIODS, OWN_ADDRESS = 512 << 20, 4096, 5, 1000
GOALS_MS = {"move": 10, "hint": 250, "top": 250, "login": 250, "saved": 250}
LOGIN = {"name": "normal", "password": crowd.PASSWORD}


class Player:
    """Plays the roguelike at 50 moves a second. Between runs, does all else that is timed."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.client = crowd.Client(server, nuisances.proxy_header(OWN_ADDRESS))
        self.client.ask("register", **LOGIN)
        self.times: dict[str, list[float]] = defaultdict(list)
        self.megabytes: list[float] = []

    def ask(self, label: str, op: str, **fields: object) -> dict[str, Any]:
        reply = self.client.ask(op, **fields)
        assert reply.get("saved", True), reply
        over = reply.get("view", {}).get("status", "playing") != "playing"
        self.times["saved" if over else label].append(self.client.last_ms)
        self.megabytes.append(self.server.resident_bytes() / 2**20)
        time.sleep(0.02)
        return reply

    def play_run(self) -> None:
        view = self.ask("move", "new", game="rogue")["view"]
        self.ask("hint", "hint")
        while view["status"] == "playing":
            view = self.ask("move", "move", move=view["legal"][0])["view"]
        self.ask("top", "top")
        self.ask("saved", "logout")
        self.ask("login", "login", **LOGIN)


def p99(times: list[float]) -> float:
    return statistics.quantiles(times, n=100, method="inclusive")[-1]


def play(player: Player, seconds: float) -> list[float]:
    """Returns the median of the resident megabytes in each period."""
    sizes = []
    for period in range(PERIODS):
        end, moves = time.monotonic() + seconds / PERIODS, len(player.times["move"])
        player.megabytes.clear()
        while time.monotonic() < end:
            player.play_run()
        sizes.append(statistics.median(player.megabytes))
        print(
            f"period {period + 1}: a move's p99 {p99(player.times['move'][moves:]):.1f} ms;"
            f" {sizes[-1]:.0f} MB, at most {max(player.megabytes):.0f}",
            flush=True,
        )
    return sizes


def make_trouble(server: Server, seconds: float) -> None:
    os.nice(19)  # as if on another machine
    nuisances.run(server, DESCRIPTORS, seconds)


def stop(server: Server) -> tuple[float, int]:
    """Returns the seconds that it took, and the exit status."""
    began = time.monotonic()
    os.kill(server.pid, signal.SIGTERM)
    ended = os.waitid(os.P_PID, server.pid, os.WEXITED | os.WNOWAIT)
    return time.monotonic() - began, ended.si_status if ended else -1


def main(minutes: float = 15) -> int:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    capped = ("prlimit", f"--as={MEMORY_CAP}", f"--nofile={DESCRIPTORS}")
    with certificate() as tls, oraksil("--proxy-protocol", "all", *tls, wrapper=capped) as server:
        player = Player(server)
        trouble = multiprocessing.Process(target=make_trouble, args=(server, minutes * 60 + 10))
        trouble.start()
        try:
            with closing(player.client):
                sizes = play(player, minutes * 60)
            seconds, status = stop(server)
            trouble.join()
        finally:
            trouble.kill()
    checks = {
        f"{label}: p99 {p99(times):.1f} ms of {len(times):,}, under {goal}": p99(times) < goal
        for label, goal in GOALS_MS.items()
        if (times := player.times[label])
    }
    checks["memory is flat"] = sizes[-1] < 1.1 * max(sizes[1:3])
    checks[f"SIGTERM took {seconds:.2f} s, under 2, and gave {status}"] = seconds < 2 and not status
    checks["the troublemakers ran to the end"] = trouble.exitcode == 0
    for check, holds in checks.items():
        print("ok    " if holds else "MISSED", check)
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:])))
