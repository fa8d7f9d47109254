"""How much work a task is, so that variants can be given the same amount."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

from quizapp.maths.numbers import shape_of
from quizapp.tasks import blocks
from quizapp.tasks.family import Family, Task
from quizapp.text import Message


def _kinds_of_answer(task: Task) -> Hashable:
    return tuple([type(part) for part in task.question.parts])


def _sizes(task: Task) -> Hashable:
    answers = tuple(map(shape_of, task.key.values()))
    inputs = tuple(map(_size, _flattened(task.question.blocks)))
    return _kinds_of_answer(task), answers, inputs


def _sizes_and_wording(task: Task) -> Hashable:
    """The same sentences ask for the same operations: a flip, a bias, an average."""
    texts = [block.text for block in task.question.blocks if isinstance(block, blocks.Text)]
    return _sizes(task), frozenset(_sentences(texts))


def measures(family: Family[Any]) -> tuple[Callable[[Task], Hashable], ...]:
    """From the strictest down. Tasks that measure the same are equally hard."""
    if family.subject:
        # Here the wording is the task itself, and variants should differ in it.
        return _sizes, _kinds_of_answer
    return _sizes_and_wording, _sizes, _kinds_of_answer


def _flattened(items: Iterable[blocks.Block | str]) -> Iterator[blocks.Block]:
    for item in items:
        if isinstance(item, blocks.Row):
            yield from _flattened(item.items)
        elif not isinstance(item, str | blocks.Text):
            yield item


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
