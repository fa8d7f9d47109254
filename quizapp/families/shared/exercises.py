"""For families whose levels are different exercises, each with givens of its own kind."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import methodcaller
from typing import Any

from quizapp.maths.model import Model
from quizapp.tasks.blocks import Step
from quizapp.tasks.family import Family, Judgement, Question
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


def _judge(exercise: Exercise, answers: Answers) -> Judgement:
    return exercise.judge(answers)


class ExerciseFamily(Family[Exercise], frozen=True, kw_only=True, eq=False):
    """Leaves everything but drawing to the exercise."""

    ask: Callable[[Exercise], Question] = methodcaller("ask")
    solve: Callable[[Exercise], Answers] = methodcaller("solve")
    mistakes: Callable[[Exercise], Iterable[WrongKey]] = methodcaller("mistakes")
    explain: Callable[[Exercise], Iterable[Step]] = methodcaller("explain")
    judge: Callable[[Exercise, Answers], Judgement] | None = _judge
