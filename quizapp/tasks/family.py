"""A family is a kind of task. A task is a family plus its givens; all else is derived."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from msgspec import Struct, field

from quizapp.maths.model import Model
from quizapp.tasks.blocks import Block, Step
from quizapp.tasks.dice import Dice
from quizapp.tasks.mistakes import Mistake, WrongKey
from quizapp.tasks.parts import Answers, Part
from quizapp.text import Message

LEVELS = (1, 2, 3)

GivensT = TypeVar("GivensT", bound=Model)


class Question(Struct, frozen=True):
    """All that a student may see before answering."""

    blocks: Sequence[Block]
    parts: Sequence[Part]


class Judgement(Struct, frozen=True):
    """What a family makes of an answer, where comparing it with the key is not enough."""

    accepted: Answers = field(default_factory=dict)
    """Values that also earn credit: another valid design, or what follows from an earlier slip."""
    rejected: Collection[str] = ()
    """Parts that earn nothing, however much they resemble the key."""
    diagnosed: Sequence[WrongKey] = ()
    """Mistakes that only show when working from the student's own values."""
    remarks: Sequence[Block] = ()


class Family(Struct, Generic[GivensT], frozen=True, kw_only=True, eq=False):
    id: str
    title: Message
    skill: Message
    """The line in a student's checklist: "I can …"."""
    rule: Sequence[Block]
    """The primer's rule. Its example is a drawn task."""
    position: int
    """Its place in the course, after every family that it requires."""
    requires: Sequence[str] = ()
    introductory: bool = True
    """False keeps it to the university track."""
    recognises: Sequence[Mistake]
    """The mistakes that a task can be drawn for, and so be practised. A teacher's own givens may
    reveal others too, such as a flattening slip in `output-shape`: those are named all the same.
    """

    givens: type[GivensT]
    draw: Callable[[Dice, int, bool | None], GivensT]
    """Takes the level, and whether the lecture flips kernels (None if it has no rule)."""
    ask: Callable[[GivensT], Question]
    solve: Callable[[GivensT], Answers]
    mistakes: Callable[[GivensT], Iterable[WrongKey]]
    """Two mistakes made at once are two wrong keys with the same answers."""
    explain: Callable[[GivensT], Iterable[Step]]
    judge: Callable[[GivensT, Answers], Judgement] | None = None
    many_answers: bool = False
    """The key is one right answer of many, so another system's quiz can't mark the task."""
    subject: Callable[[GivensT], Hashable] | None = None
    """Tasks with the same subject feel like a repeat, although their givens differ."""

    def task(self, givens: object) -> "Task":
        """The task for stored givens or a teacher's own numbers."""
        return Task(self, self.givens.parse(givens))


class Task(Struct, frozen=True, dict=True):
    family: Family[Any]
    givens: Model

    @cached_property
    def question(self) -> Question:
        return self.family.ask(self.givens)

    @cached_property
    def key(self) -> Answers:
        return self.family.solve(self.givens)

    @cached_property
    def steps(self) -> Sequence[Step]:
        return tuple(self.family.explain(self.givens))

    @cached_property
    def wrong_keys(self) -> Sequence[WrongKey]:
        """The mistakes that these givens can reveal. One that ends at the key is invisible."""
        right = self.key.items()
        possible = self.family.mistakes(self.givens)
        return tuple([wrong for wrong in possible if not wrong.answers.items() <= right])

    def solved(self) -> Self:
        """Works out the key and the wrong keys now, and not when they are first needed."""
        _ = self.wrong_keys
        return self
