"""Usage: soak.py [MINUTES]. Exits 1 if the player was slow or the server's memory grew."""
import multiprocessing
import os
import resource
import statistics
import sys
import time
from contextlib import closing

import crowd
import nuisances
from servers import Server, oraksil

MEMORY_CAP, DESCRIPTORS, PERIODS = 512 << 20, 2048, 5


def play(player: crowd.Client, server: Server, seconds: float) -> tuple[float, float]:
    """Returns the p99 of a request in ms, and the median of the resident megabytes."""
    times, sizes = [], []
    end = time.monotonic() + seconds
    view = {"status": "over", "legal": [""]}
    while time.monotonic() < end:
        playing = view["status"] == "playing"
        reply = (
            player.ask("move", move=view["legal"][0])
            if playing
            else player.ask("new", game="rogue")
        )
        view = reply["view"]
        times.append(player.last_ms)
        sizes.append(server.resident_bytes() / 2**20)
        time.sleep(0.02)
    return statistics.quantiles(times, n=100)[-1], statistics.median(sizes)


def make_trouble(port: int, seconds: float) -> None:
    os.nice(19)  # as if on another machine
    nuisances.run(port, DESCRIPTORS, seconds)


def main(minutes: float = 15) -> int:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    capped = ("prlimit", f"--as={MEMORY_CAP}", f"--nofile={DESCRIPTORS}")
    options = ("--proxy-protocol", "text", "--allow-cleartext-login", "--line-seconds", 30)
    with oraksil(*options, wrapper=capped) as server, closing(crowd.Client(server)) as player:
        player.ask("register", name="normal", password=crowd.PASSWORD)
        trouble = multiprocessing.Process(target=make_trouble, args=(server.port, minutes * 60))
        trouble.start()
        periods = []
        for period in range(PERIODS):
            periods.append(play(player, server, minutes * 60 / PERIODS))
            p99, size = periods[-1]
            held = len(os.listdir(f"/proc/{server.pid}/fd"))
            print(
                f"period {period + 1}: p99 {p99:.1f} ms, {size:.0f} MB, {held} descriptors",
                flush=True,
            )
        trouble.join()
        time.sleep(10)  # for the queue of hashes to drain
        with closing(crowd.Client(server)) as later:
            later.ask("login", name="normal", password=crowd.PASSWORD)
    quick = max(p99 for p99, _ in periods) < 10
    flat = periods[-1][1] < 1.1 * max(size for _, size in periods[1:3])
    print(f"p99 under 10 ms: {quick}; memory flat: {flat}")
    return 0 if quick and flat and trouble.exitcode == 0 else 1


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:])))
