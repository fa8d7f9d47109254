"""Marks answers about a chain of layers so that one early slip costs once."""

from collections.abc import Iterable, Iterator
from typing import Any

from quizapp.families.shared.parameter_slips import miscounts
from quizapp.maths.network import Passage, at_layer
from quizapp.tasks.blocks import Text
from quizapp.tasks.credit import cells_of
from quizapp.tasks.family import Judgement
from quizapp.tasks.mistakes import WrongKey
from quizapp.tasks.parts import Answers, Part
from quizapp.text import msg


def _miscounted(part: str, number: int, passage: Passage) -> Iterator[WrongKey]:
    for miscount in miscounts(passage):
        yield miscount.mistake.gives({part: miscount.total}, at_layer(number, miscount.feedback))


class FollowThrough:
    """Is told, part by part, what follows from the student's values so far."""

    def __init__(self, parts: Iterable[Part], key: Answers, answers: Answers) -> None:
        self.labels = {part.id: part.label for part in parts}
        self.key = key
        self.answers = answers
        self.accepted: dict[str, Any] = {}
        self.diagnosed: list[WrongKey] = []

    def expect(self, part: str, value: Any, slips: Iterable[WrongKey] = ()) -> Any:
        """Accepts `value` for the part, and returns the value that the student goes on with."""
        if part not in self.key:
            return value
        given = self.answers.get(part)
        if value != self.key[part]:
            self.accepted[part] = value
        if given not in (None, value, self.key[part]):
            self.diagnosed += [wrong for wrong in slips if wrong.answers[part] == given]
        return given if self._is_usable(given, value) else value

    def expect_parameters(self, number: int, passage: Passage) -> int:
        part = f"params_{number}"
        count: int = self.expect(part, passage.layer.parameters, _miscounted(part, number, passage))
        return count

    @staticmethod
    def _is_usable(given: Any, value: Any) -> bool:
        cells = cells_of(given)
        return len(cells) == len(cells_of(value)) and all(
            isinstance(cell, int) and cell > 0 for cell in cells
        )

    def judgement(self) -> Judgement:
        followed = any(self.answers.get(part) == value for part, value in self.accepted.items())
        wrong = (
            label
            for part, label in self.labels.items()
            if self.answers.get(part) not in (None, self.key[part])
        )
        remarks = []
        if followed:
            broke = msg(
                "Your first slip is at “{part}”. What rightly follows from your own values "
                "still earns credit.",
                part=next(wrong),
            )
            remarks.append(Text(broke))
        return Judgement(self.accepted, diagnosed=self.diagnosed, remarks=remarks)
