"""Words and numbers for people: untranslated messages, and the translator that says them."""

from quizapp.text.languages import LANGUAGES, Lang
from quizapp.text.messages import (
    Count,
    Message,
    Refusal,
    Sayable,
    Shape,
    formula,
    joined,
    msg,
    operand,
    plural,
)
from quizapp.text.translator import AxisOrder, Translator, translator

__all__ = [
    "LANGUAGES",
    "AxisOrder",
    "Count",
    "Lang",
    "Message",
    "Refusal",
    "Sayable",
    "Shape",
    "Translator",
    "formula",
    "joined",
    "msg",
    "operand",
    "plural",
    "translator",
]
