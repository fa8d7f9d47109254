"""Follow-through for sizes and counts."""

from collections.abc import Iterator
from typing import Any

from quizapp.families.shared.follow_through import FollowThrough
from quizapp.families.shared.networks.parameter_slips import miscounts
from quizapp.maths.network import Passage, at_layer
from quizapp.tasks.credit import cells_of
from quizapp.tasks.mistakes import WrongKey


def _miscounted(part: str, number: int, passage: Passage) -> Iterator[WrongKey]:
    for miscount in miscounts(passage):
        yield miscount.mistake.gives({part: miscount.total}, at_layer(number, miscount.feedback))


class Counting(FollowThrough):
    def is_usable(self, given: Any, value: Any) -> bool:
        return super().is_usable(given, value) and all(
            isinstance(cell, int) and cell > 0 for cell in cells_of(given)
        )

    def expect_parameters(self, number: int, passage: Passage) -> int:
        part = f"params_{number}"
        slips = _miscounted(part, number, passage)
        count: int = self.expect(part, passage.layer.parameters, slips)
        return count
