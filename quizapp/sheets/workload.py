"""How much work a task is, so that variants can be given the same amount."""

from collections.abc import Hashable, Iterable, Iterator

from quizapp.maths.numbers import shape_of
from quizapp.tasks import blocks
from quizapp.tasks.family import Task
from quizapp.text import Message


def workload(task: Task) -> tuple[Hashable, ...]:
    """From the coarsest measure to the finest. The more of them agree, the closer two tasks are."""
    question = task.question
    kinds = tuple(map(type, question.parts))
    shown = [b for b in blocks.flattened(question.blocks) if not isinstance(b, blocks.Text)]
    sizes = *map(shape_of, task.key.values()), *map(_size, shown)
    if task.family.subject:
        # Here the wording is the task itself, and variants should differ in it.
        return kinds, sizes
    # The same sentences ask for the same operations: a flip, a bias, an average.
    texts = [block.text for block in question.blocks if isinstance(block, blocks.Text)]
    return kinds, sizes, frozenset(_sentences(texts))


def _size(block: blocks.Block) -> int:
    match block:
        case blocks.Grid() | blocks.Table():
            return sum(map(len, block.rows))
        case blocks.Code():
            return block.source.count("\n")
        case blocks.Chain():
            return len(block.stages)
        case _:
            return 0


def _sentences(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        if not isinstance(value, Message):
            continue
        if isinstance(value.values, tuple):
            yield from _sentences(value.values)
        else:
            yield value.template
            yield from _sentences(value.values.values())
