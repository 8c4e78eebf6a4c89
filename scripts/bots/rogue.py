#!/usr/bin/env python3
"""Finishes what it can, heals when it is safe or must, and otherwise hits as hard as it can."""

from client import Message
from runner import main


def choose(view: Message, events: list[Message]) -> str:
    if view["phase"] == "camp":
        return "sell" if "potion" in view else "next"
    player, monster = view["player"], view["monster"]
    attack = view["odds"][0]
    usual_blow = (attack["least"] + attack["most"]) / 2
    aimed_at_us = monster["intent"] != "heal" and monster.get("target") == view.get("seat")
    threat = monster["odds"]["most"] if aimed_at_us else 0
    if monster["hp"] <= usual_blow:
        return "attack"
    if threat >= player["hp"] or player["hp"] < player["max_hp"] * (0.35 if threat else 0.6):
        return "heal"
    return "special" if monster["hp"] > 1.5 * usual_blow else "attack"


if __name__ == "__main__":
    main("rogue", choose)
