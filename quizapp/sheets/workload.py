"""How much work a task is, so that variants can be given the same amount."""

from collections.abc import Hashable, Iterable

from quizapp.maths.numbers import shape_of
from quizapp.tasks import blocks, parts
from quizapp.tasks.family import Task
from quizapp.text import Message


def workload(task: Task) -> tuple[Hashable, ...]:
    """From the coarsest measure to the finest. The more of them agree, the closer two tasks are."""
    question = task.question
    kinds = tuple(map(type, question.parts))
    shown = [b for b in blocks.flattened(question.blocks) if not isinstance(b, blocks.Text)]
    sizes = *[_answer_size(task, part) for part in question.parts], *map(_size, shown)
    if task.family.subject:
        # Here the wording is the task itself, and variants should differ in it.
        return kinds, sizes
    # The same sentences ask for the same operations: a flip, a bias, an average.
    texts = [block.text for block in question.blocks if isinstance(block, blocks.Text)]
    return kinds, sizes, _sentences(texts)


def _answer_size(task: Task, part: parts.Part) -> tuple[int, ...]:
    """The task has to be solved only where its boxes keep the size a secret."""
    match part:
        case parts.GridPart() | parts.VectorPart() if part.open_size:
            return shape_of(task.key[part.id])
        case parts.GridPart():
            return part.rows, part.columns
        case parts.VectorPart():
            return (part.length,)
        case parts.ShapePart():
            return (len(part.axes),)
        case _:
            return ()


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


def _sentences(texts: Iterable[Message]) -> frozenset[str]:
    found = []
    unread: list[object] = list(texts)
    while unread:
        if not isinstance(message := unread.pop(), Message):
            continue
        if isinstance(message.values, tuple):
            unread += message.values
        else:
            found.append(message.template)
            unread += message.values.values()
    return frozenset(found)
