"""The answer form. A part is one field, however many boxes it has."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from flask import request
from werkzeug.datastructures import MultiDict
from wtforms import Field
from wtforms.fields.core import UnboundField
from wtforms.form import BaseForm

from quizapp.render.html import FIELD_PREFIX
from quizapp.tasks.parts import GridPart, Part, ShapePart, VectorPart

Fields: TypeAlias = Mapping[str, list[str]]
"""The text of each box, by the name of its field."""


class PartField(Field):
    def __init__(self, part: Part, **binding: Any) -> None:
        super().__init__(**binding)
        self.part = part

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = _arranged(self.part, valuelist) if valuelist else None


def _arranged(part: Part, boxes: list[str]) -> object:
    match part:
        case GridPart(columns=width):
            return [boxes[start : start + width] for start in range(0, len(boxes), width)]
        case VectorPart() | ShapePart():
            return boxes
        case _:
            return boxes[0]


def sent_fields() -> Fields:
    return {name: boxes for name, boxes in request.form.lists() if name.startswith(FIELD_PREFIX)}


def typed_in(fields: Fields, parts: Sequence[Part]) -> dict[str, object]:
    """What was typed for each part, as the answer reader takes it and an attempt stores it."""
    form = BaseForm({part.id: UnboundField(PartField, part) for part in parts}, prefix=FIELD_PREFIX)
    form.process(MultiDict(fields))
    return {name: typed for name, typed in form.data.items() if typed is not None}


def as_plain_text(fields: Fields) -> str:
    """For a page that can't or mustn't show the task: a line for each part."""
    filled = [boxes for boxes in fields.values() if "".join(boxes).strip()]
    return "\n".join("  ".join(box.strip() or "_" for box in boxes) for boxes in filled)
