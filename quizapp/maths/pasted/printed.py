"""Reads what `print(model)` prints."""

import re
from collections.abc import Iterator

from quizapp.maths.layer_parser import not_a_layer
from quizapp.maths.literals import excerpt, too_nested
from quizapp.maths.pasted.chain import Link, Links, Reading, concatenated
from quizapp.text import Refusal, msg

_LABEL = re.compile(r"\((?P<label>[\w-]+)\):\s*(?:(?P<repeats>\d{1,9}) [x*] )?")
_OPENING = re.compile(r"(\w+)\(")
_SEQUENCES = ("Sequential", "Conv2dNormActivation")
_BRANCH = re.compile(r"shortcut|skip|residual|branch", re.IGNORECASE)
_MAX_NESTING = 20


def is_printed(text: str) -> bool:
    return any(_LABEL.match(line.strip()) for line in text.splitlines())


def read_printed(text: str) -> Reading:
    lines = [line.strip() for line in text.splitlines()]
    lines = [line for line in lines if line and not line.startswith(("#", "print("))]
    known = lines[0] == "Sequential(" or re.match(r"\(\d", lines[0]) is not None
    known = known and not any(line.endswith("ModuleList(") for line in lines)
    if _OPENING.fullmatch(lines[0]):
        del lines[0]
    remaining = iter(lines)
    links = _contents(remaining, depth=0)
    if rest := next((line for line in remaining if line != ")"), None):
        raise not_a_layer(rest)
    return Reading(links, known)


def _contents(lines: Iterator[str], depth: int) -> Links:
    """The layers up to the bracket that closes their container."""
    if depth > _MAX_NESTING:
        raise too_nested()
    return concatenated(_children(lines, depth))


def _children(lines: Iterator[str], depth: int) -> Iterator[Links]:
    for line in lines:
        if line == ")":
            return
        label = _LABEL.match(line)
        if label is None:
            raise not_a_layer(line)
        if _BRANCH.search(label["label"]):
            raise _hidden_wiring(label["label"])
        child = _child(line[label.end() :], lines, depth)
        for _ in range(int(label["repeats"] or 1) if child else 0):
            yield [Link(link.text) for link in child]


def _child(text: str, lines: Iterator[str], depth: int) -> Links:
    if opening := _OPENING.fullmatch(text):
        if opening[1] not in (*_SEQUENCES, "ModuleList"):
            raise _hidden_wiring(opening[1])
        return _contents(lines, depth + 1)
    return [] if text == "Sequential()" else [Link(text)]


def _hidden_wiring(name: str) -> Refusal:
    return Refusal(
        msg(
            "print(model) doesn't show how “{name}” is wired. It may branch, as a residual block "
            "does, and only a straight chain of layers can be traced. Paste the source instead.",
            name=excerpt(name),
        )
    )
