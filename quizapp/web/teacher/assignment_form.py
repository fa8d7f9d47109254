"""The form for an assignment's settings. Its list of tasks is edited without JavaScript."""

from collections.abc import Callable
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import wtforms
from wtforms import (
    BooleanField,
    DateTimeLocalField,
    Field,
    FieldList,
    FormField,
    HiddenField,
    IntegerField,
    SelectChoice,
    SelectField,
    SelectMultipleField,
    StringField,
    SubmitField,
)
from wtforms.validators import InputRequired, NumberRange, Optional

from quizapp.classroom.assignment_settings import (
    MAX_TASKS,
    MAX_TRIES,
    AssignmentSettings,
    Item,
    families_of,
)
from quizapp.classroom.names import required_name
from quizapp.families import find_family
from quizapp.maths import exact_json
from quizapp.store.tables.courses import Course
from quizapp.tasks.family import LEVELS
from quizapp.text import msg
from quizapp.web.forms import Form, Label
from quizapp.web.language import say
from quizapp.web.submissions import checked_by

Row = dict[str, Any]

_MAX_ROWS = 2 * MAX_TASKS  # Too many tasks must reach the settings' refusal, not vanish.
_LEVELS = [SelectChoice(str(level)) for level in LEVELS]
SOLUTIONS = {
    "after-last-try": msg("After a student’s last try"),
    "after-deadline": msg("After a student’s deadline"),
    "withheld": msg("Not until I change this"),
}


def time_field(label: Label) -> Field:
    formats = ["%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M"]
    return DateTimeLocalField(label, [Optional()], format=formats)


def local_time(time: datetime | None, course: Course) -> datetime | None:
    return time and time.astimezone(ZoneInfo(course.time_zone))


class RowForm(wtforms.Form):
    Meta = Form.Meta

    family = HiddenField()
    givens = HiddenField()
    level = SelectField(Label(msg("Level")), choices=_LEVELS, coerce=int, default=1)
    count = IntegerField(Label(msg("How many")), [NumberRange(1, MAX_TASKS)], default=1)
    exposing = SelectField(Label(msg("Mistake to look for")), default="", validate_choice=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        mistakes = find_family(self.family.data or "").recognises
        self.exposing.choices = [
            SelectChoice("", say(msg("No particular one"))),
            *(SelectChoice(mistake.id, say(mistake.title)) for mistake in mistakes),
        ]


class AssignmentForm(Form):
    title = StringField(Label(msg("Title")), [InputRequired(), checked_by(required_name)])
    rows = FieldList(FormField(RowForm), max_entries=_MAX_ROWS)
    more = SelectMultipleField()
    """Families that are ticked to become rows."""
    own_family = SelectField(Label(msg("Task family")), validate_choice=False)
    own_level = SelectField(Label(msg("Level")), choices=_LEVELS, coerce=int, default=1)
    opens_at = time_field(Label(msg("Opens")))
    due_at = time_field(Label(msg("Deadline")))
    tries = IntegerField(Label(msg("Tries for each task")), [NumberRange(1, MAX_TRIES)], default=2)
    solutions = SelectField(
        Label(msg("Show diagnosis and solution")),
        choices=lambda: [SelectChoice(name, say(text)) for name, text in SOLUTIONS.items()],
        default="after-last-try",
    )
    draft = BooleanField(Label(msg("Keep as a draft that students don’t see")))
    save = SubmitField()
    """Carries the errors that belong to no one field."""

    def __init__(self, course: Course, data: dict[str, Any]) -> None:
        super().__init__(data=data)
        choices = [SelectChoice(family.id, say(family.title)) for family in families_of(course)]
        self.more.choices = self.own_family.choices = choices
        ticked, self.more.data = self.more.data or [], []
        if ticked:
            self.edit_rows(lambda rows: rows.extend({"family": family} for family in ticked))

    def edit_rows(self, edit: Callable[[list[Row]], object]) -> None:
        rows = self.rows.data
        edit(rows)
        self.rows.process(None, rows[:_MAX_ROWS])

    def settings(self) -> AssignmentSettings:
        data = {name: self[name].data for name in AssignmentSettings.model_fields if name in self}
        return AssignmentSettings.parse({**data, "items": list(map(item_of, self.rows.data))})


def form_data(settings: AssignmentSettings, course: Course) -> dict[str, Any]:
    return {
        **dict(settings),
        "rows": list(map(row_of, settings.items)),
        "opens_at": local_time(settings.opens_at, course),
        "due_at": local_time(settings.due_at, course),
    }


def row_of(item: Item) -> Row:
    return {**dict(item), "givens": item.givens and exact_json.dumps(item.givens)}


def item_of(row: Row) -> Item:
    givens = exact_json.loads(row["givens"]) if row["givens"] else None
    return Item.parse({**row, "givens": givens, "exposing": row["exposing"] or None})
