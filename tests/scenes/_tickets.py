"""Invented support tickets for the pictures."""

import csv
import random

PROBLEMS = {
    "billing": (
        "I was charged twice for the same order",
        "the invoice shows a higher price than the order did",
        "my refund has not reached my card",
        "you charged my card after I cancelled the plan",
        "the invoice lacks our tax number",
        "the discount is missing from the price that I was charged",
    ),
    "bug": (
        "the app crashes when I open the basket",
        "the search page freezes and then shows an error",
        "the app shows a blank screen since the update",
        "saving a list gives an error, and the page reloads",
        "pictures do not load on the search page",
    ),
    "delivery": (
        "the parcel is marked as delivered but has not arrived",
        "the courier left my parcel in the rain",
        "tracking says that the parcel is still at the depot",
        "the box arrived open, with one item missing",
        "the courier took the parcel to my old address",
    ),
    "account": (
        "I cannot log in with my new password",
        "the link to reset my password has expired",
        "I would like to merge my two accounts",
        "my account is locked and I cannot log in",
    ),
}
_OPENINGS = "", "Hello, ", "Good morning, ", "Sorry to write again, but ", "Hi, ", "Once more, "
_ENDINGS = (
    ". Could you look into it?",
    ", and nobody has answered my mail.",
    ". What should I do?",
    ". Please help.",
    ". Thank you!",
    ", and it is urgent.",
)


def write_tickets(path, count=600):
    """Write a table of tickets, and return the number of each one's class."""
    rng = random.Random(0)
    every = [
        (label, opening + problem + ending)
        for label, problems in enumerate(PROBLEMS.values())
        for problem in problems
        for opening in _OPENINGS
        for ending in _ENDINGS
    ]
    chosen = rng.sample(every, count)
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["id", "text", "channel"])
        for number, (_, text) in enumerate(chosen, 2001):
            table.writerow([number, text[0].upper() + text[1:], rng.choice(["mail", "chat"])])
    return [label for label, _ in chosen]
