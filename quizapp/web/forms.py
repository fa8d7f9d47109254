"""The base of all forms, with labels and errors in the page's language."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from flask_wtf import FlaskForm
from wtforms import Field, SelectChoice
from wtforms.form import BaseForm
from wtforms.i18n import get_translations
from wtforms.validators import NumberRange, StopValidation

from quizapp.maths.windows import to_whole
from quizapp.text import Message, Refusal, Sayable
from quizapp.web.language import lang, say

KeyT = TypeVar("KeyT", bound=str)


class Label(str):
    """A message where WTForms expects a string: `StringField(Label(msg("Name")))`."""

    message: Message

    def __new__(cls, message: Message) -> "Label":
        label = super().__new__(cls, message.template)
        label.message = message
        return label

    def __str__(self) -> str:
        return say(self.message)


class WholeNumber(NumberRange):
    """One message, whether an `IntegerField` is empty, unreadable or out of range."""

    def __init__(self, lowest: int, highest: int) -> None:
        super().__init__(lowest, highest)
        self.bounds = lowest, highest

    def __call__(self, form: BaseForm, field: Field) -> None:
        try:
            to_whole(field.data, *self.bounds)
        except Refusal as refusal:
            field.errors = []
            raise StopValidation(say(refusal.message)) from refusal


def choices_of(labels: Mapping[KeyT, Sayable]) -> Callable[[], list[SelectChoice]]:
    """A field's choices, put into words anew for each request."""
    return lambda: [SelectChoice(value, say(label)) for value, label in labels.items()]


class Form(FlaskForm):  # type: ignore[misc]
    class Meta:
        csrf = False  # The app checks the token of every request before any view runs.

        def get_translations(self, _form: "Form") -> object:
            return get_translations([lang()])
