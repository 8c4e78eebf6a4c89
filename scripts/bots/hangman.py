#!/usr/bin/env python3
"""Guesses the letter that most of the words that still fit have."""

import re
from pathlib import Path

from client import Message
from runner import main

WORDS = (Path(__file__).resolve().parents[2] / "data/hangman/words.csv").read_text().upper()
BY_FREQUENCY = "EIATRNOSLCUPDMHGYBFVWKXZQJ"


def choose(view: Message, events: list[Message]) -> str:
    untried = [letter for letter in BY_FREQUENCY if letter in view["legal"]]
    pattern = view["mask"].replace("_", f"[{''.join(untried)}]")
    words = re.findall(f"^{pattern}$", WORDS, re.MULTILINE)
    return max(untried, key=lambda letter: sum(letter in word for word in words))


if __name__ == "__main__":
    main("hangman", choose)
