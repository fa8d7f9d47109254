"""JSON that loses no digit: a fraction is a number if its decimal form ends, else "1/3"."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

import msgspec
from pydantic import BaseModel

from quizapp.text import Refusal, msg
from quizapp.text.languages import exact_decimal

_MOST_DIGITS = 1_000


def _simpler(value: object) -> object:
    match value:
        case Fraction():
            decimal = exact_decimal(value)
            return str(value) if decimal is None else decimal
        case BaseModel():
            return dict(value)
        case int():
            return int(value)
        case tuple():
            return list(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")


def _decimal(text: str) -> Decimal:
    """Turning `1e9999999` into an integer would take many seconds."""
    number = Decimal(text)
    if max(len(text), abs(number.adjusted())) > _MOST_DIGITS:
        raise ValueError("A number has too many digits")
    return number


_ENCODER = msgspec.json.Encoder(enc_hook=_simpler, decimal_format="number")
_DECODER = msgspec.json.Decoder(float_hook=_decimal)


def dumps(value: object) -> str:
    return _ENCODER.encode(value).decode()


def loads(text: str | bytes) -> Any:
    try:
        return _DECODER.decode(text)
    except (msgspec.DecodeError, UnicodeError, RecursionError, ArithmeticError) as error:
        raise Refusal(msg("This is not valid JSON: {cause}", cause=str(error))) from error
