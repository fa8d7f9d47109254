"""Says messages in one language, with one order of axes."""

import gettext
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Literal, TypeVar

from quizapp.resources import LOCALES
from quizapp.text.languages import LANGUAGES, Lang
from quizapp.text.messages import Count, Message, Sayable, Shape

AxisOrder = Literal["chw", "hwc"]
T = TypeVar("T")


def as_written(per_axis: Sequence[T], axes: AxisOrder) -> tuple[T, ...]:
    """Reorders something given channels first into the lecture's order."""
    return (*per_axis[1:], *per_axis[:1]) if axes == "hwc" else tuple(per_axis)


def channels_first(written: Sequence[T], axes: AxisOrder) -> tuple[T, ...]:
    """The inverse of `as_written`."""
    return (*written[-1:], *written[:-1]) if axes == "hwc" else tuple(written)


class Translator:
    """Call it with anything sayable. The result is plain text, never markup."""

    def __init__(self, lang: Lang, axes: AxisOrder) -> None:
        self.lang = lang
        self.axes = axes
        self.language = LANGUAGES[lang]
        self.catalogue = _catalogue(lang)

    def __call__(self, value: Sayable) -> str:
        match value:
            case str():
                return value
            case Message():
                return self._message(value)
            case Count():
                return self.language.count(value)
            case int() | Fraction():
                return self.language.number(value)
            case Shape():
                return " × ".join(map(self, as_written(value, self.axes)))
            case _:
                return f"({self.language.list_mark.join(map(self, value))})"

    def _message(self, message: Message) -> str:
        if isinstance(message.values, tuple):
            return message.template.format(*map(self, message.values))
        if message.plural_template is None:
            template = self.catalogue.gettext(message.template)
        else:
            template = self.catalogue.ngettext(message.template, message.plural_template, message.n)
        return template.format_map({name: self(value) for name, value in message.values.items()})


@cache
def translator(lang: Lang = "en", axes: AxisOrder = "chw") -> Translator:
    return Translator(lang, axes)


@cache
def _catalogue(lang: Lang) -> gettext.NullTranslations:
    if lang == "en":
        return gettext.NullTranslations()
    with (LOCALES / f"{lang}.mo").open("rb") as file:
        return gettext.GNUTranslations(file)
