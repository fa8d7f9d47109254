"""Seeded damage to good input. QUIZAPP_TEST_FUZZING=100 makes the runs a hundred times longer."""

import os
import random
import re

from quizapp.text import LANGUAGES, Refusal, translator

_TOKENS = re.compile(r"\w+|.", re.DOTALL)
_ODD_TOKENS = [
    *"()[]{},;.:=*-/\"'#@<> \t\n\r\0\\ż²",
    *["0", "1", "2", "-1", "0.5", "1e999", "999999", "9" * 50, "**", "None", "True", "self", "x"],
]
_ODD_VALUES = [
    *[0, 1, 2, 3, 7, 12, -1, -9, 255, 10**6, 10**39, 0.5, "1/3", "1e-30"],
    *[None, True, False, "", "same", "full", "{}", [], [[]], [1], [2, 1], [[0, 2]], {}],
]


def damaged_text(dice, text, donor):
    tokens, spare = _TOKENS.findall(text), _TOKENS.findall(donor)
    for _ in range(dice.randint(1, 3)):
        at, start = dice.randint(0, len(tokens)), dice.randint(0, len(spare))
        new = dice.choice([[], [dice.choice(_ODD_TOKENS)], spare[start:][: dice.randint(1, 9)]])
        tokens[at : at + dice.choice([0, 1, 1, 2, 6])] = new
    return "".join(tokens)


def damaged(dice, value, donor):
    """JSON data with one thing changed, perhaps to what the donor has in that place."""
    if isinstance(value, dict) and isinstance(donor, dict) and value:
        name = dice.choice([*value, *donor])
        if dice.random() < 0.05:
            return {other: kept for other, kept in value.items() if other != name}
        return value | {name: damaged(dice, value.get(name), donor.get(name))}
    if isinstance(value, list) and value and dice.random() < 0.8:
        at = dice.randrange(len(value))
        other = dice.choice(donor if isinstance(donor, list) and donor else value)
        new = dice.choice([[], [other, value[at]], *[[damaged(dice, value[at], other)]] * 3])
        return [*value[:at], *new, *value[at + 1 :]]
    if isinstance(value, str) and "(" in value and dice.random() < 0.7:
        number = re.escape(dice.choice(re.findall(r"\d+|\(", value)))
        return re.sub(rf"\b{number}\b", dice.choice(["1", "2", "3", "9", "999999"]), value, count=1)
    return donor if dice.random() < 0.4 else dice.choice(_ODD_VALUES)


def fuzz(action, samples, rounds, damage=damaged):
    """Each damaged sample must give a result or a refusal, and some must give a result."""
    dice, results = random.Random(1), 0
    for _ in range(rounds * int(os.environ.get("QUIZAPP_TEST_FUZZING", "1"))):
        sample = dice.choice(samples)
        for _ in range(dice.randint(1, 2)):
            sample = damage(dice, sample, dice.choice(samples))
        try:
            action(sample)
        except Refusal as refusal:
            assert all(translator(lang)(refusal.message) for lang in LANGUAGES)
        except Exception as fault:
            fault.add_note(f"The input: {sample!r}")
            raise
        else:
            results += 1
    assert results
