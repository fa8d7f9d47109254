"""Acts on whichever button of the assignment form was pressed."""

from typing import Any

from flask import request

from quizapp.classroom.assignment_settings import AssignmentSettings, Item
from quizapp.classroom.assignments import change_assignment, create_assignment
from quizapp.classroom.errors import NotFound
from quizapp.classroom.results import answered_tasks
from quizapp.families import find_family
from quizapp.store.tables.assignments import Assignment
from quizapp.store.tables.courses import Course
from quizapp.web.context import db
from quizapp.web.identity import actor
from quizapp.web.own_numbers import OwnNumbers
from quizapp.web.submissions import refusals_at
from quizapp.web.teacher.assignment_form import AssignmentForm, Row, form_data, item_of, row_of


class Editor:
    """`templates/teacher/assignment_editor.html` shows it."""

    def __init__(self, course: Course, assignment: Assignment | None = None) -> None:
        self.course, self.assignment = course, assignment
        self.form = AssignmentForm(course, self._first_data() if request.method == "GET" else {})
        self.own: OwnNumbers | None = None
        """Set during the step in which own numbers are typed."""

    @property
    def is_begun(self) -> bool:
        return self.assignment is not None and answered_tasks(db(), self.assignment) > 0

    def act(self) -> Assignment | None:
        """Gives the assignment once it is saved."""
        if self.form.save.data:
            return self._save()
        if (removed := self._row_number("remove")) is not None:
            self.form.edit_rows(lambda rows: rows.pop(removed))
        elif raised := self._row_number("raise"):
            self.form.edit_rows(lambda rows: rows.insert(raised - 1, rows.pop(raised)))
        elif "pin" in request.form and "own-cancel" not in request.form:
            self._pin(self._row_number("pin"))
        return None

    def _first_data(self) -> dict[str, Any]:
        """A link can fill in the title and one item, as the dashboard's does."""
        if self.assignment:
            return form_data(AssignmentSettings.of(self.assignment), self.course)
        wish = {name: request.args[name] for name in Item.model_fields if request.args.get(name)}
        rows = [row_of(Item.parse(wish))] if wish else []
        return {"title": request.args.get("title"), "rows": rows}

    def _save(self) -> Assignment | None:
        if self.form.validate():
            with refusals_at(self.form.save):
                if self.assignment is None:
                    return create_assignment(db(), actor(), self.course.id, self.form.settings())
                return change_assignment(db(), actor(), self.assignment.id, self.form.settings())
        return None

    def _pin(self, number: int | None) -> None:
        """Own numbers for that row, or for a new one."""
        form = self.form
        if number is None:
            item = Item.parse({"family": form.own_family.data, "level": form.own_level.data})
        else:
            item = item_of(form.rows.data[number])
        family = find_family(item.family)
        own = OwnNumbers(family, item.level, self.course.conventions, item.givens, request.form)
        if "own-keep" not in request.form or own.task is None:
            self.own = own
            return
        pinned = row_of(item.but(givens=own.task.givens))

        def put(rows: list[Row]) -> None:
            at = len(rows) if number is None else number
            rows[at : at + 1] = [pinned]

        form.edit_rows(put)

    def _row_number(self, button: str) -> int | None:
        number = request.form.get(button, type=int)
        if number is not None and number not in range(len(self.form.rows)):
            raise NotFound
        return number
