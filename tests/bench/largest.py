"""How long a request holds the loop when what it is about is as large as the limits allow."""

import json
import socket
import ssl
import statistics
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

import crowd
from servers import HoldMeter, Server, certificate, oraksil, scratch
from wide import bystander
from wires import HOST, INTERFACES, Json

MOVES, SEATS, CROWD = 4999, 8, 15_000
MISS = {"move": "12345"}  # never the secret but once in 15,120 matches
LONG = {"game": "baseball", "options": {"digits": 5}}


def ask(client: Json, op: str, **fields: object) -> dict[str, Any]:
    reply: dict[str, Any] = json.loads(client.ask(op, **fields))
    assert reply["ok"], reply
    return reply


def play_long(client: Json) -> str:
    """Returns the last reply, which may be a refusal."""
    moves = (client.spell("move", {**MISS}) + b"\n") * MOVES
    sender = threading.Thread(target=client.socket.sendall, args=(moves,))
    sender.start()
    last = [client.reply() for _ in range(MOVES)][-1]
    sender.join()
    return last


class Trial:
    def __init__(self, server: Server, meter: HoldMeter) -> None:
        self.server, self.meter = server, meter
        self.holds: dict[str, list[float]] = defaultdict(list)

    def settle(self) -> None:
        """Until the server has done what follows from a request, too."""
        stat, before = f"/proc/{self.server.pid}/task/{self.server.pid}/schedstat", ""
        while before != (before := open(stat).read()):
            time.sleep(0.15)

    @contextmanager
    def timing(self, label: str) -> Iterator[None]:
        self.settle()
        self.meter.take_us()
        yield
        self.settle()
        self.holds[label].append(self.meter.take_us() / 1000)

    def time(self, label: str, client: Json, op: str, **fields: object) -> str:
        with self.timing(label):
            reply = client.ask(op, **fields)
        assert not reply.startswith('{"ok":false'), (label, reply)
        return reply

    def race(self, number: int) -> str:
        """Eight accounts play to the limit of moves. Returns the match's name."""
        with ExitStack() as stack:
            racers = [stack.enter_context(closing(Json(self.server))) for _ in range(SEATS)]
            for seat, racer in enumerate(racers):
                ask(racer, "register", name=f"racer{number}-{seat}", password=crowd.PASSWORD)
            room = ask(racers[0], "create", mode="race", **LONG)["room"]
            for racer in racers[1:]:
                ask(racer, "join", room=room)
            match: str = ask(racers[0], "start")["view"]["match"]
            for _ in range(MOVES):
                for racer in racers:
                    racer.ask("move", **MISS)
            ask(racers[0], "narrate", on=True)
            self.time("look: a race of eight, narrated", racers[0], "look", with_text=True)
            self.time("resign: one of that race", racers[-1], "resign")
            for racer in racers[1:-1]:
                ask(racer, "move", **MISS)
            self.time("move: the last of that race", racers[0], "move", **MISS)
            self.time("replay: that race, from memory", racers[0], "replay", with_text=True)
        return match

    def account(self, number: int, race: str) -> None:
        """One with as many long matches as its share of the memory holds."""
        login = {"name": f"hoarder{number}", "password": crowd.PASSWORD}
        with closing(Json(self.server)) as me:
            ask(me, "new", **LONG)
            play_long(me)
            self.time("hint: the longest match", me, "hint")
            ask(me, "resign")
            self.time("review: the longest match", me, "review")
            while '"ok":true' in me.ask("new", **LONG):
                play_long(me)
            self.time("register: a guest of 24 MB", me, "register", **login)
            self.time("logout: an account of 24 MB", me, "logout")
        for interface, wire in INTERFACES.items():
            with closing(wire(self.server)) as me:
                self.time("login: an account of 24 MB", me, "login", **login)
                exported = self.time(f"export: 16 MiB, over {interface}", me, "export")
                assert len(exported) > 16 << 20
                self.time(f"replay: the race, stored, over {interface}", me, "replay", match=race)

    def handshakes(self) -> None:
        context = ssl.create_default_context(cafile=self.server.certificate)
        with self.timing("an HTTPS handshake"):
            plain = socket.create_connection((HOST, self.server.others["web"]))
            context.wrap_socket(plain, server_hostname="localhost").close()
        with self.timing("a WebSocket's handshake"):
            INTERFACES["WebSocket"](self.server).close()

    def crowd(self) -> None:
        with ExitStack() as stack:
            star = stack.enter_context(closing(Json(self.server)))
            room = ask(star, "create", game="rogue")["room"]
            ask(star, "bot")
            for _ in range(CROWD):
                watcher = stack.enter_context(bystander(self.server, op="chat", on=True))
                watcher.sendall(json.dumps({"op": "watch", "room": room}).encode() + b"\n")
            self.time(f"start: before {CROWD:,} spectators", star, "start")
            self.time(f"leave: which sends {CROWD:,} away", star, "leave")
            self.time(f"say: to {CROWD:,} in the lobby", star, "say", text="가" * 200)


def report(rounds: int) -> float:
    """Returns the longest hold in ms."""
    with scratch() as folder, certificate() as tls:
        meter = HoldMeter(folder)
        with oraksil(*tls, wrapper=meter.wrapper) as server:
            trial = Trial(server, meter)
            for number in range(rounds):
                trial.handshakes()
                trial.account(number, trial.race(number))
                trial.crowd()
    holds = {label: statistics.median(times) for label, times in trial.holds.items()}
    print("\nThe longest hold on the loop in ms, at the largest sizes")
    for label, hold in sorted(holds.items(), key=lambda row: -row[1]):
        print(f"  {label:48}{hold:8.2f}")
    return max(holds.values())
