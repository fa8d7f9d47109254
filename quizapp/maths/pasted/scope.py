"""What the names in pasted source stand for."""

import ast
from dataclasses import dataclass, field

from quizapp.maths.layer_parser import PLACEMENT, SIGNATURES, unknown_layer
from quizapp.maths.layer_settings import BARE_WORDS
from quizapp.maths.literals import dotted_name, excerpt, value_of
from quizapp.maths.pasted.chain import Link, Links
from quizapp.text import Refusal, msg


@dataclass
class Scope:
    values: dict[str, object] = field(default_factory=lambda: dict(BARE_WORDS))
    modules: dict[str, Links | Refusal] = field(default_factory=dict)
    """What can't be read is kept as its refusal, which matters only if the name is used."""

    def module(self, node: ast.expr) -> Links | None:
        found = self.modules.get(dotted_name(node))
        if isinstance(found, Refusal):
            raise found
        return found

    def link(self, name: str, args: list[ast.expr], keywords: list[ast.keyword]) -> Link:
        """A layer, with each variable in its arguments replaced by its value."""
        if name not in SIGNATURES:
            raise unknown_layer(name)
        written = [self._written(node) for node in args]
        for keyword in keywords:
            if keyword.arg is None:
                raise cannot_follow(keyword)
            if keyword.arg not in PLACEMENT:
                written.append(f"{keyword.arg}={self._written(keyword.value)}")
        link = Link(f"{name}({', '.join(written)})")
        _ = link.layer  # Bad arguments are refused here, where the name may yet go unused.
        return link

    def _written(self, node: ast.expr) -> str:
        value = value_of(node, self.values)
        has_names = any(isinstance(inner, ast.Name) for inner in ast.walk(node))
        return repr(value) if has_names else ast.unparse(node)


def cannot_follow(node: ast.AST) -> Refusal:
    return Refusal(
        msg(
            "“{text}” can't be followed. Only a straight chain of layers can be traced, without "
            "branches, residual connections or loops.",
            text=excerpt(node),
        )
    )
