"""The base of all forms, with labels and errors in the page's language."""

from flask_wtf import FlaskForm
from wtforms.i18n import get_translations

from quizapp.text import Message
from quizapp.web.language import lang, say


class Label(str):
    """A message where WTForms expects a string: `StringField(Label(msg("Name")))`."""

    message: Message

    def __new__(cls, message: Message) -> "Label":
        label = super().__new__(cls, message.template)
        label.message = message
        return label

    def __str__(self) -> str:
        return say(self.message)


class Form(FlaskForm):  # type: ignore[misc]
    class Meta:
        csrf = False  # The app checks the token of every request before any view runs.

        def get_translations(self, _form: "Form") -> object:
            return get_translations([lang()])
