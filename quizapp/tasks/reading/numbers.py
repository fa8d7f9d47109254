"""One number, in which a lone comma or point is the decimal mark."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction

from quizapp.maths.numbers import MAX_DIGITS, Number, to_number
from quizapp.tasks.reading.symbols import MAX_CELL_TEXT, excerpt, plain, square_brackets
from quizapp.text import Refusal, msg

_DECIMAL = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)"
_NUMBER = re.compile(
    rf"""(?P<sign>[-+]?)\ *(?:
        (?P<decimal>{_DECIMAL}(?:e[-+]?\d{{1,3}})?)
      | (?:(?P<whole>\d+)\ +)?(?P<top>\d+)\ */\ *(?P<bottom>-?\d+)
      | (?:(?P<units>\d+)\ *)?(?P<vulgar>[¼-¾⅐-⅞])
      | (?P<grouped>[1-9]\d{{0,2}}(?P<mark>[ .,'])\d{{3}}(?:(?P=mark)\d{{3}})*)
        (?:(?!(?P=mark))[.,](?P<places>\d+))?
    )""",
    re.VERBOSE,
)


def read_number(value: object) -> Number:
    """Reads a JSON number, or text such as `−3`, `0,5`, `1 1/2`, `¾` or `2.5e-01`."""
    if not isinstance(value, str):
        return json_number(value)
    if len(value) < MAX_DIGITS and value.removeprefix("-").isdecimal():
        return int(value)
    number = number_or_none(_unwrapped(plain(value, MAX_CELL_TEXT)))
    if number is None:
        raise Refusal(msg("“{text}” is not a number such as 2, 0.5 or 1/3.", text=excerpt(value)))
    return number


def json_number(value: object) -> Number:
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal | Fraction):
        raise Refusal(msg("A single number is expected here."))
    # Python refuses to write out a huge integer, which `to_number` would try.
    return to_number(Fraction(value) if isinstance(value, int) else value)


def number_or_none(text: str) -> Number | None:
    """The value of text that has been through `plain`, if it is written as one number."""
    found = _NUMBER.fullmatch(text) if len(text) <= MAX_CELL_TEXT else None
    if found is None:
        return None
    size = _size(found)
    return to_number(-size if found["sign"] == "-" else size)


def quotient(top: Number, bottom: Number) -> Fraction:
    if bottom == 0:
        raise Refusal(msg("A number can’t be divided by zero."))
    return Fraction(top, bottom)


def _size(found: re.Match[str]) -> Fraction:
    if found["decimal"]:
        return Fraction(found["decimal"].replace(",", "."))
    if found["top"]:
        return int(found["whole"] or 0) + quotient(int(found["top"]), int(found["bottom"]))
    if found["vulgar"]:
        share = Fraction(unicodedata.numeric(found["vulgar"])).limit_denominator(10)
        return int(found["units"] or 0) + share
    return Fraction(f"{found['grouped'].replace(found['mark'], '')}.{found['places'] or 0}")


def _unwrapped(text: str) -> str:
    text = square_brackets(text).strip().removeprefix("=").strip()
    while text.startswith("[") and text.endswith("]"):
        text = text[1:-1].strip()
    return text
