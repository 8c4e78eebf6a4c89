"""A player who uses every command and mode once."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from crowd import GAMES, PASSWORD
from wires import Json, Text

FIRST_MOVES = {"hangman": "e", "baseball": "123", "rogue": "attack"}
OWN_MODES = {"hangman": "coop", "baseball": "duel", "rogue": "party"}


@dataclass
class Tour:
    me: Json
    friend: Json  # a guest, whose requests are not timed
    timed: Callable[..., str]  # takes a remark, an op and its fields
    name: str
    stage: str  # a room before the spectators, whose host is `star`
    star: Json
    moves: int
    line: int

    def run(self) -> None:
        self.timed("", "login", name=self.name, password=PASSWORD)
        self.look_around()
        for game in GAMES:
            self.play_alone(game)
        self.play_long()
        for game in GAMES:
            for mode in ("race", OWN_MODES[game]):
                self.play_together(game, mode)
        self.meet()
        self.play_on_stage()
        self.keep_account()

    def look_around(self) -> None:
        for op in ("ping", "help", "lobby", "who", "rooms", "top", "stats", "badges", "history"):
            self.timed("", op)
        self.timed("", "rules", game="rogue")
        self.timed("of a game", "top", game="rogue")
        self.timed("by name", "stats", name="p1")
        self.timed("", "lang", lang="en")
        self.timed("", "color", color=True)
        self.timed("", "plain", plain=False)
        self.timed("", "charset", charset="utf8")
        self.timed("", "narrate", on=False)
        self.timed("a long line, refused", "rules", game="가" * (self.line // 6))

    def play_alone(self, game: str) -> None:
        self.timed(game, "play", game=game)
        self.me.ask("resign")
        self.timed(game, "new", game=game)
        self.timed(game, "move", move=FIRST_MOVES[game])
        for op in ("look", "hint", "resign", "review", "replay"):
            self.timed(game, op)
        for op in ("daily", "arena"):
            self.timed(game, op, game=game)
            self.me.ask("resign")
        self.timed(f"{game}, its results", "daily", game=game)

    def wrong_guess(self) -> str:
        """Starts a match of baseball, and returns a guess that does not end it."""
        self.me.ask("new", game="baseball")
        return self.wrong_guess() if re.search('"won"|lobby> $', self.guess("123")) else "123"

    def guess(self, digits: str) -> str:
        return self.me.ask("move", move=digits)

    def play_long(self) -> None:
        guess = self.wrong_guess()
        for _ in range(self.moves):
            self.guess(guess)
        remark = "a long match"
        self.timed(remark, "move", move=guess)
        self.timed(remark, "logout")
        self.timed(remark, "login", name=self.name, password=PASSWORD)
        self.me.ask("play", game="baseball")
        for op in ("look", "export", "hint", "resign", "review", "replay"):
            self.timed(remark, op)

    def create(self, remark: str, **fields: object) -> str:
        found = re.search(r'(?:Room |"room":")(\w{4})', self.timed(remark, "create", **fields))
        assert found
        return found[1]

    def play_together(self, game: str, mode: str) -> None:
        remark = f"{game} {mode}"
        self.friend.ask("join", room=self.create(remark, game=game, mode=mode))
        self.timed(remark, "start")
        self.timed(remark, "move", move=FIRST_MOVES[game])
        if mode == "duel":
            self.friend.ask("move", move="456")
            for _ in range(self.moves // 2 - 2):
                self.guess("789")
                self.friend.ask("move", move="789")
            remark = "a long duel"
            self.timed(remark, "move", move="789")
        self.timed(remark, "look")
        self.timed(remark, "resign")
        self.friend.ask("resign")
        self.timed(remark, "rematch")
        self.friend.ask("leave")
        self.timed(remark, "leave")

    def meet(self) -> None:
        friend = json.loads(self.friend.ask("ticket"))["name"]
        self.timed("", "tell", name=friend, text="hello")
        self.timed("to the lobby", "say", text="hello")
        self.timed("", "chat", on=False)
        self.timed("", "spectators", allowed=True)
        self.friend.ask("join", room=self.create("", game="rogue"))
        self.timed("", "bot")
        self.timed("", "kick", name=friend)
        self.me.ask("leave")
        self.timed("", "challenge", name=friend)
        self.me.ask("leave")
        self.friend.ask("queue", game="baseball")
        self.timed("", "queue", game="baseball")
        self.friend.ask("leave")
        self.me.ask("leave")
        self.timed("", "ignore", name=friend)

    def play_on_stage(self) -> None:
        remark = "before the spectators"
        self.timed(remark, "watch", room=self.stage)
        self.me.ask("leave")
        self.timed(remark, "join", room=self.stage)
        self.timed(remark, "say", text="hello")
        self.star.ask("start")
        self.star.ask("move", move="456")
        self.timed(remark, "move", move="123")
        self.timed(remark, "resign")
        self.timed(remark, "leave")

    def keep_account(self) -> None:
        if not isinstance(self.me, Text):
            self.timed("", "resume", ticket=json.loads(self.timed("", "ticket"))["ticket"])
            self.me.ask("login", name=self.name, password=PASSWORD)
        number = re.search(r'(?:Token |"number":)(\d+)', self.timed("", "token", password=PASSWORD))
        assert number
        self.timed("", "tokens")
        self.timed("", "revoke", number=int(number[1]))
        self.timed("", "key", password=PASSWORD)
        self.timed("", "password", password=PASSWORD, new_password=PASSWORD)
        self.timed("", "delete", password=PASSWORD)
        self.timed("", "register", name=self.name, password=PASSWORD)
        self.timed("", "quit")
