"""For families whose levels are different exercises, each with givens of its own kind."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, TypeGuard

from quizapp.maths.model import Model
from quizapp.maths.numbers import Nested, shape_of
from quizapp.tasks.blocks import Step
from quizapp.tasks.credit import cells_of
from quizapp.tasks.family import Judgement, Question
from quizapp.tasks.mistakes import WrongKey
from quizapp.tasks.parts import Answers
from quizapp.text import Refusal, msg


class Exercise(Model):
    """Givens that know how they are asked, solved and explained."""

    kind: str
    """Names the exercise, by the default that its class gives it."""

    @abstractmethod
    def ask(self) -> Question: ...

    @abstractmethod
    def solve(self) -> Answers: ...

    @abstractmethod
    def mistakes(self) -> Iterator[WrongKey]: ...

    @abstractmethod
    def explain(self) -> Iterator[Step]: ...

    def judge(self, answers: Answers) -> Judgement:
        return Judgement()


def one_of(*exercises: type[Exercise]) -> type[Exercise]:
    """A family's givens: they are read as the exercise that their `kind` names."""
    kinds = {exercise.model_fields["kind"].default: exercise for exercise in exercises}

    class Givens(Exercise):
        @classmethod
        def parse(cls, data: object) -> Any:
            kind = data.get("kind") if isinstance(data, Mapping) else getattr(data, "kind", None)
            if not isinstance(kind, str) or kind not in kinds:
                names = ", ".join(kinds)
                raise Refusal(msg("The field “kind” must be one of: {kinds}.", kinds=names))
            return kinds[kind].parse(data)

    return Givens


def can_build_on(value: object, shape: tuple[int, ...] | None = None) -> TypeGuard[Nested]:
    """Whether later parts can be marked from this answer. Nothing but zeros is no attempt."""
    cells = cells_of(value)
    return None not in cells and any(cells) and shape in (None, shape_of(value))
