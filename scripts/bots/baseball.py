#!/usr/bin/env python3
"""Guesses a number that fits every answer so far."""

import itertools
import random
from functools import lru_cache

from client import Message
from runner import main

Answer = tuple[str, int, int]


def judge(secret: str, guess: str) -> tuple[int, int]:
    strikes = sum(a == b for a, b in zip(secret, guess))
    return strikes, len(set(secret) & set(guess)) - strikes


@lru_cache(maxsize=10_000)
def fitting(digits: int, zero: bool, answers: tuple[Answer, ...]) -> list[str]:
    if not answers:
        pool = "0123456789" if zero else "123456789"
        return ["".join(number) for number in itertools.permutations(pool, digits)]
    guess, strikes, balls = answers[-1]
    return [n for n in fitting(digits, zero, answers[:-1]) if judge(n, guess) == (strikes, balls)]


def choose(view: Message, events: list[Message]) -> str:
    seat = view.get("seat", 0)
    answers = tuple(
        (event["guess"], event["strikes"], event["balls"])
        for event in events
        if event["ev"] == "judged" and event["seat"] == seat
    )
    numbers = fitting(view.get("digits", 3), view.get("zero", False), answers)
    return random.choice(numbers) if view.get("choosing") else numbers[len(numbers) // 2]


if __name__ == "__main__":
    main("baseball", choose)
