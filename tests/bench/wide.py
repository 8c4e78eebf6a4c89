"""What every command costs through every interface, at the usual size and at ten times it."""

import itertools
import json
import random
import re
import socket
import statistics
import string
import subprocess
from collections import defaultdict
from contextlib import ExitStack, closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import crowd
from servers import BUILD, HoldMeter, Server, certificate, oraksil, scratch
from tour import Tour
from wires import HOST, INTERFACES, Json

# At the usual size.
STORED, ROOMS, SPECTATORS, LISTENERS, MOVES, WORDS, LINE = 100_000, 500, 500, 500, 499, 6000, 800

Costs = dict[str, dict[str, list[float]]]  # by request, then by interface


def write_words(folder: str, count: int) -> None:
    chance = random.Random(1)
    words = {
        "".join(chance.choices(string.ascii_lowercase, k=chance.randint(4, 12)))
        for _ in range(count)
    }
    Path(folder, "hangman").mkdir()
    Path(folder, "hangman/words.csv").write_text("\n".join(["word", *sorted(words)]))


def bystander(server: Server, **request: object) -> socket.socket:
    connection = socket.create_connection((HOST, server.json_port))
    connection.sendall(json.dumps(request).encode() + b"\n")
    with connection.makefile("rb") as lines:
        assert b'"ok":true' in next(line for line in lines if b'"ok":' in line)
    return connection


class Stopwatch:
    def __init__(self, server: Server, meter: HoldMeter) -> None:
        self.meter = meter
        self.thread = Path(f"/proc/{server.pid}/task/{server.pid}")
        self.prober = Json(server)
        self.metrics_port = server.others["metrics"]
        self.cpu: Costs = defaultdict(lambda: defaultdict(list))
        self.holds: Costs = defaultdict(lambda: defaultdict(list))
        self.ops: set[str] = set()

    def count_refusals(self) -> int:
        with closing(HTTPConnection(HOST, self.metrics_port)) as metrics:
            metrics.request("GET", "/metrics")
            text = metrics.getresponse().read()
        self.prober.ask("ping")  # by now the server has closed that connection
        return sum(map(int, re.findall(rb"refusals_total\{.*\} (\d+)", text)))

    def loop_sleeps(self) -> bool:
        return (self.thread / "stat").read_text().split()[2] == "S"

    def loop_cpu_us(self) -> float:
        """The kernel's count is exact only while the thread sleeps."""
        while not self.loop_sleeps():
            pass
        return int((self.thread / "schedstat").read_text().split()[0]) / 1000

    def time(self, interface: str, me: Json, remark: str, op: str, /, **fields: object) -> str:
        if op in me.lacks:
            return ""
        self.ops.add(op)
        label = f"{op}: {remark}" if remark else op
        refusals, before = self.count_refusals(), self.loop_cpu_us()
        self.meter.take_us()
        reply = me.ask(op, **fields)
        self.cpu[label][interface].append(self.loop_cpu_us() - before)
        self.holds[label][interface].append(self.meter.take_us())
        assert self.count_refusals() - refusals == ("refused" in remark), (label, reply)
        return reply


def measure(store: str, scale: int, rounds: int) -> Stopwatch:
    with ExitStack() as stack:
        data = stack.enter_context(scratch())
        write_words(data, WORDS * scale)
        options = ("--store", store, "--data", data, "--chat-burst", 1000)
        meter = HoldMeter(data)
        tls = stack.enter_context(certificate())
        server = stack.enter_context(oraksil(*options, *tls, wrapper=meter.wrapper))
        star = stack.enter_context(closing(Json(server)))
        stage = json.loads(star.ask("create", game="baseball"))["room"]
        requests: list[dict[str, object]] = [{"op": "create", "game": "rogue"}] * ROOMS
        requests += [{"op": "watch", "room": stage}] * SPECTATORS
        requests += [{"op": "chat", "on": True}] * LISTENERS
        for request in requests * scale:
            stack.enter_context(bystander(server, **request))
        watch = Stopwatch(server, meter)
        visits = itertools.product(range(rounds), INTERFACES.items())
        for number, (_, (interface, wire)) in enumerate(visits, 2):
            with closing(wire(server)) as me, closing(Json(server)) as friend:
                timed = partial(watch.time, interface, me)
                sizes = MOVES * scale, LINE * scale
                Tour(me, friend, timed, f"p{number}", stage, star, *sizes).run()
    return watch


def report(scale: int, rounds: int) -> float:
    """Returns the longest hold on the loop in ms."""
    with scratch() as folder:
        crowd.fill(f"{folder}/wide.db", STORED * scale, veterans=30)
        watch = measure(f"{folder}/wide.db", scale, rounds)
    schema = subprocess.check_output([BUILD / "oraksil", "schema"], text=True)
    missed = set(re.findall(r'"op":\s*\{\s*"const":\s*"(\w+)"', schema)) - watch.ops
    assert not missed, f"the tour leaves out {missed}"
    print(f"\n{f'Loop CPU in µs, at {scale} times the usual size':44}", end="")
    print(*(f"{name:>10}" for name in [*INTERFACES, "hold"]))
    rows = []
    for label, costs in watch.cpu.items():
        cells = [statistics.median(costs[name] or [0]) for name in INTERFACES]
        hold = max(statistics.median(holds) for holds in watch.holds[label].values())
        rows.append((cells, hold, label))
    for cells, hold, label in sorted(rows, key=lambda row: -max(row[0])):
        print(
            f"  {label:42}", *(f"{cell:10,.0f}" if cell else f"{'':10}" for cell in [*cells, hold])
        )
    return max(hold for _, hold, _ in rows) / 1000
