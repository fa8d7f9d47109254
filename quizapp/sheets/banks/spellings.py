"""The usual ways to type a number, for blanks that a platform compares as text."""

import math
from fractions import Fraction
from functools import lru_cache

from quizapp.maths.numbers import Number
from quizapp.sheets.banks.gaps import decimal_text
from quizapp.text import Count, Translator

_ROUNDED_TO = (2, 3, 4, 5, 6)


def count_spellings(value: Number, say: Translator) -> tuple[str, ...]:
    grouped = say(Count(int(value)))
    return tuple(dict.fromkeys([str(value), grouped, grouped.replace("\N{NO-BREAK SPACE}", " ")]))


@lru_cache(maxsize=4096)
def number_spellings(value: Number, say: Translator) -> tuple[str, ...]:
    """The first is the one to show as the right answer."""
    size = -value if value < 0 else value
    decimals = [form for text in _decimals(size) for form in _with_and_without_zeros(text)]
    marks = dict.fromkeys([say.language.decimal_mark, "."])
    unsigned = [text.replace(".", mark) for mark in marks for text in decimals] + [str(size)]
    signs = ("-", "−") if value < 0 else ("",)
    return tuple(dict.fromkeys(sign + text for sign in signs for text in unsigned))


def _decimals(size: Number) -> list[str]:
    """A value that lies halfway may be rounded either way."""
    half = Fraction(1, 2)
    return [
        decimal_text(Fraction(units, 10**places), places)
        for places in _ROUNDED_TO
        for units in (math.floor(size * 10**places + half), math.ceil(size * 10**places - half))
    ]


def _with_and_without_zeros(text: str) -> list[str]:
    whole, _, decimals = text.partition(".")
    forms = [text, f"{whole}.{decimals:0<1}", f"{whole}.{decimals:0<2}"]
    return [*forms, f".{decimals}"] if whole == "0" and decimals else forms
