"""Plays a bot alone, in the arena or in a room. A bot is one function: see `Chooser`."""

import argparse
import json
import os
import sys
from collections import Counter
from collections.abc import Callable

from client import Client, Message, Reconnected, Refused

# From a view and the match's events so far to a move.
Chooser = Callable[[Message, list[Message]], str]

IN_FLIGHT = 200


def play_many(client: Client, choose: Chooser, game: str, count: int) -> Counter[str]:
    """Plays `count` solo matches, many at a time."""
    start: Message = {"op": "new", "game": game}
    outcomes: Counter[str] = Counter()
    views: dict[str, Message] = {}
    histories: dict[str, list[Message]] = {}
    looks: list[Message] = []
    while looks or outcomes.total() < count:
        unstarted = count - outcomes.total() - len(views) - len(looks)
        requests = looks + [start] * min(unstarted, IN_FLIGHT - len(views) - len(looks))
        for match, view in views.items():
            requests.append({"op": "move", "match": match, "move": choose(view, histories[match])})
        try:
            replies, looks = client.ask_all(requests), []
        except Reconnected:
            views, histories = {}, {}
            ours = [view for view in client.resumed if view["game"] == game]
            looks = [{"op": "look", "match": v["match"]} for v in ours if "mode" not in v]
            continue
        for reply in replies:
            if not reply["ok"]:
                raise Refused(reply["error"])
            view = reply["view"]
            match = view["match"]
            histories.setdefault(match, []).extend(
                reply["events" if "events" in reply else "history"]
            )
            views[match] = view
            if view["status"] != "playing":
                outcomes[view["status"]] += 1
                del views[match], histories[match]
    return outcomes


def play_current(client: Client, choose: Chooser) -> str:
    """Plays the current match to its end, waiting for the others where there are any."""
    while (seen := client.ask("look"))["view"]["status"] == "playing":
        view = seen["view"]
        if not view["your_turn"]:
            client.next_push()
            continue
        try:
            client.ask("move", move=choose(view, seen["history"]), turn=view["turn"])
        except Refused as refusal:
            if refusal.code not in ("game_over", "not_your_turn"):  # a rival was quicker
                raise
    return str(seen["view"]["status"])


def play_arena(client: Client, choose: Chooser, game: str) -> Message:
    """One match at a time, which picks up a batch wherever it was left."""
    while True:
        try:
            reply = client.ask("arena", game=game)
            if "view" not in reply:
                return reply
            play_current(client, choose)
        except Reconnected:
            pass


def play_room(client: Client, choose: Chooser) -> str:
    while client.next_push()["ev"] not in ("update", "room_closed", "kicked"):
        pass
    while True:
        try:
            return play_current(client, choose)
        except Reconnected:
            pass


def main(game: str, choose: Chooser) -> None:
    parser = argparse.ArgumentParser(epilog="ORAKSIL_TOKEN holds the token or password for --name.")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=4001)
    parser.add_argument("--name", default="", help="log in as this player")
    ways = parser.add_subparsers(dest="way", required=True)
    ways.add_parser("solo").add_argument("count", type=int, nargs="?", default=1)
    ways.add_parser("arena")
    ways.add_parser("queue")
    ways.add_parser("join").add_argument("room")
    options = parser.parse_args()
    try:
        client = Client(options.host, options.port, options.name, os.getenv("ORAKSIL_TOKEN", ""))
        if options.way == "solo":
            print(dict(play_many(client, choose, game, options.count)))
        elif options.way == "arena":
            print(json.dumps(play_arena(client, choose, game), indent=1))
        else:
            place = {"room": options.room} if options.way == "join" else {"game": game}
            client.ask(options.way, **place)
            print(play_room(client, choose))
    except (OSError, Refused, Reconnected) as error:
        sys.exit(str(error) or "the connection was lost")
