"""Follows a `forward` method that passes one tensor straight through its layers."""

import ast
from contextlib import suppress

from quizapp.maths.layer_parser import SIGNATURES, class_name
from quizapp.maths.layers import Flatten
from quizapp.maths.literals import dotted_name, value_of
from quizapp.maths.pasted.chain import Link, Links, concatenated
from quizapp.maths.pasted.scope import Scope, cannot_follow
from quizapp.text import Refusal

_LIBRARIES = ("F", "torch", "nn.functional", "torch.nn.functional", "functional")
# A function takes its layer's arguments, in the same order, unless it needs weights.
_FUNCTIONS = {
    name.lower(): name for name in SIGNATURES if not name.startswith(("Conv", "Batch", "Linear"))
}
_KEEP_SHAPE = ("contiguous", "float", "to", "cuda", "cpu", "clone", "detach")


class Forward:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.tensors: dict[str, Links] = {}
        """For each variable, the layers that led to it."""
        self.batch_sizes = {"batch_size", "self.batch_size"}

    def follow(self, method: ast.FunctionDef) -> Links:
        if len(method.args.args) < 2:
            raise cannot_follow(method)
        self.tensors[method.args.args[1].arg] = []
        for statement in method.body:
            if isinstance(statement, ast.Return) and statement.value:
                return self._chain(statement.value)
            self._run(statement)
        raise cannot_follow(method)

    def _run(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))) | ast.Assert():
                pass
            case ast.Assign([ast.Name(name)], value) if self._is_batch_size(value):
                self.batch_sizes.add(name)
            case ast.Assign([ast.Name(name)], value):
                self.tensors[name] = self._chain(value)
            case ast.For(
                ast.Name(each),
                layers,
                [ast.Assign([ast.Name(name)], ast.Call(ast.Name(called), [ast.Name(given)]))],
                [],
            ) if (each, name) == (called, given) and (links := self.scope.module(layers)):
                self.tensors[name] = concatenated([self._chain(ast.Name(name)), links])
            case _:
                raise cannot_follow(statement)

    def _chain(self, node: ast.expr) -> Links:
        match node:
            case ast.Name(name) if name in self.tensors:
                return self.tensors[name]
            case ast.BinOp(tensor, ast.Div() | ast.Mult(), ast.Constant()):
                return self._chain(tensor)
            case ast.Call(function, [tensor], []) if (
                links := self.scope.module(function)
            ) is not None:
                return concatenated([self._chain(tensor), links])
            case ast.Call(ast.Call(_, args, keywords) as layer, [tensor], []):
                link = self.scope.link(class_name(layer), args, keywords)
                return concatenated([self._chain(tensor), [link]])
            case ast.Call(ast.Attribute(owner, name), args):
                operands = args if dotted_name(owner) in _LIBRARIES else [owner, *args]
                if operands and dotted_name(owner) != "self":
                    links = self._function(node, name, operands[1:])
                    return concatenated([self._chain(operands[0]), links])
        raise cannot_follow(node)

    def _function(self, call: ast.Call, name: str, args: list[ast.expr]) -> Links:
        layer = _FUNCTIONS.get(name.replace("_", ""))
        if name in _KEEP_SHAPE:
            return []
        if name in ("view", "reshape"):
            return [self._reshape(call, args)]
        if layer is None:
            raise cannot_follow(call)
        keywords = [keyword for keyword in call.keywords if keyword.arg != "training"]
        if "Dropout" in layer:
            args = args[:1]
        if layer == "Flatten":
            if not args and all(keyword.arg != "start_dim" for keyword in keywords):
                args = [ast.Constant(0)]  # Unlike the layer, the function starts at the batch axis.
            elif not keywords and [value_of(arg, self.scope.values) for arg in args] == [1]:
                args = []
        return [self.scope.link(layer, args, keywords)]

    def _reshape(self, call: ast.Call, args: list[ast.expr]) -> Link:
        match args:
            case [batch, size] | [ast.Tuple([batch, size]) | ast.List([batch, size])]:
                keeps_batch = self._is_batch_size(batch)
                with suppress(Refusal):
                    width = value_of(size, self.scope.values)
                    if keeps_batch and width == -1:
                        return Link(str(Flatten()))
                    if isinstance(width, int) and (keeps_batch or value_of(batch, {}) == -1):
                        return Link(str(Flatten()), width)
        raise cannot_follow(call)

    def _is_batch_size(self, node: ast.expr) -> bool:
        match node:
            case (
                ast.Call(ast.Attribute(ast.Name(name), "size"), [ast.Constant(0)])
                | ast.Subscript(ast.Attribute(ast.Name(name), "shape"), ast.Constant(0))
                | ast.Subscript(ast.Call(ast.Attribute(ast.Name(name), "size")), ast.Constant(0))
                | ast.Call(ast.Name("len"), [ast.Name(name)])
            ):
                return name in self.tensors
        return dotted_name(node) in self.batch_sizes
