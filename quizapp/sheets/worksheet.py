"""A worksheet with all its numbers. This is a stored format: a reprint never draws again."""

from functools import lru_cache
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from quizapp.families import find_family
from quizapp.maths import exact_json
from quizapp.maths.model import Model
from quizapp.sheets.plan import Level, Name, NamesTask, Plan, Points
from quizapp.tasks.family import Task
from quizapp.text import Refusal, Translator, msg, translator


@lru_cache(maxsize=512)
def remembered(task: Task) -> Task:
    """The equal task that was used lately, if any, with all that has been worked out for it.

    A class's worksheet fits, and a long export can't fill the memory with keys and steps.
    """
    return task


class SheetTask(NamesTask):
    givens: Model
    level: Level
    points: Points
    exposing: str | None = None
    own: bool = False
    """The numbers are the teacher's, and the same in every variant."""

    @property
    def task(self) -> Task:
        task = Task(find_family(self.family), self.givens)
        # A teacher's own numbers can take twenty times the memory of drawn ones.
        return task if self.own else remembered(task)


class ReturnLink(Model):
    """The way from the paper back to the tutor."""

    url: Annotated[str, Field(max_length=300)]
    """Opens this very variant. It is printed as a QR code."""
    address: Annotated[str, Field(max_length=200)]
    """Where the short code is typed."""
    short_code: Annotated[str, Field(max_length=40)]


class Variant(Model):
    code: Annotated[str, Field(pattern=r"^[A-Z0-9]{1,8}$")]
    """Printed on every page: a letter or a number, which says nothing about the seed."""
    tasks: tuple[SheetTask, ...]
    student: Name | None = None
    link: ReturnLink | None = None


class Worksheet(Model):
    version: Literal[1] = 1
    plan: Plan
    variants: tuple[Variant, ...]

    @model_validator(mode="after")
    def _follows_the_plan(self) -> Self:
        codes = {variant.code for variant in self.variants}
        if not len(codes) == len(self.variants) == self.plan.variant_count or any(
            len(variant.tasks) != self.plan.task_count for variant in self.variants
        ):
            raise Refusal(msg("This worksheet's variants don't match its plan."))
        return self

    @classmethod
    def loads(cls, text: str | bytes) -> Self:
        return cls.parse(exact_json.loads(text))

    def dumps(self) -> str:
        return exact_json.dumps(self)

    @property
    def say(self) -> Translator:
        return translator(self.plan.lang, self.plan.conventions.axes)

    @property
    def title(self) -> str:
        return self.plan.title or self.say(msg("Worksheet"))

    @property
    def distinct_variants(self) -> int:
        """Fewer than there are variants if the levels have too few tasks to go round."""
        return len({variant.tasks for variant in self.variants})
