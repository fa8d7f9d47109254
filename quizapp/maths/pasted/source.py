"""Reads PyTorch source: bare layers, `nn.Sequential`, assignments, or whole classes."""

import ast
import textwrap
from collections.abc import Iterator
from contextlib import suppress

from quizapp.maths.layer_parser import class_name, not_a_layer
from quizapp.maths.literals import dotted_name, parse_python, too_nested, value_of
from quizapp.maths.pasted.chain import Link, Links, Reading, concatenated
from quizapp.maths.pasted.forward import Forward
from quizapp.maths.pasted.scope import Scope, cannot_follow
from quizapp.text import Refusal, msg

_MAX_NODES_READ = 100_000
_CONTAINERS = ("Sequential", "ModuleList", "OrderedDict", "collections.OrderedDict")
_RETURN_THE_MODULE = ("to", "cuda", "cpu", "eval", "train")
_CHANGE_A_CONTAINER = ("append", "extend", "insert", "pop", "add_module")
_SEVERAL_NETWORKS = msg("The source has several networks. Paste one of them.")


def read_source(text: str) -> Reading:
    try:
        return _Source(_statements(text)).read()
    except RecursionError as error:
        raise too_nested() from error


def _statements(text: str) -> list[ast.stmt]:
    lines = [line.strip() for line in text.splitlines()]
    # A selection often starts at the first word, and so loses only the first line's indent.
    for attempt in (text, f"    {text}", "\n".join(lines)):
        if tree := parse_python(textwrap.dedent(attempt)):
            return tree.body
    if text.count("(") != text.count(")"):
        raise Refusal(msg("The brackets don't match: one is missing or left over."))
    suspects = (line for line in lines if not line.endswith(("(", ":")) and line != ")")
    raise not_a_layer(next((line for line in suspects if not parse_python(line)), text))


def _method(body: list[ast.stmt], name: str) -> ast.FunctionDef | None:
    return next((f for f in body if isinstance(f, ast.FunctionDef) and f.name == name), None)


def _is_module(node: ast.expr) -> bool:
    """Whether this builds a part of a network, be it one that can't be read."""
    if isinstance(node, ast.List | ast.Tuple):
        return any(map(_is_module, node.elts))
    name = class_name(node) if isinstance(node, ast.Call) else ""
    is_class = name.rpartition(".")[2][:1].isupper()
    return is_class and not name.endswith("Loss") and "optim." not in name


def _changed_names(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                yield dotted_name(node)
            case ast.Subscript(container, ctx=ast.Store() | ast.Del()):
                yield dotted_name(container)
            case ast.Call(ast.Attribute(container, method)) if method in _CHANGE_A_CONTAINER:
                yield dotted_name(container)


class _Source:
    def __init__(self, statements: list[ast.stmt]) -> None:
        self.statements = statements
        self.classes = {
            node.name: node
            for node in statements
            if isinstance(node, ast.ClassDef) and any(map(_may_be_module, node.bases))
        }
        self.globals = Scope()
        self.order_is_known = True
        self.nodes_read = 0

    def read(self) -> Reading:
        for node in self.statements:
            if isinstance(node, ast.ClassDef) and self.classes.keys() & map(
                dotted_name, node.bases
            ):
                raise cannot_follow(node)  # What it inherits and overrides is not worked out.
        listed = self._run(self.statements, self.globals)
        if self.classes and not listed:
            links = self._main_class()
        elif _method(self.statements, "__init__") or _method(self.statements, "forward"):
            links = self._instance(self.statements, None, self.globals)
        elif listed:
            links = concatenated(self._module(node, self.globals) for node in listed)
            if not set(links).issuperset(self._declared(self.globals)):
                raise Refusal(_SEVERAL_NETWORKS)
        else:
            links = self._declared(self.globals)
        return Reading(links, self.order_is_known)

    def _main_class(self) -> Links:
        """The model that the source builds from its classes, or else the outermost class."""
        for statement in reversed(self.statements):
            if isinstance(statement, ast.Assign) and self._classes_in(statement):
                return self._module(statement.targets[0], self.globals)
        inner = {name for node in self.classes.values() for name in self._classes_in(node)}
        outer = [node for name, node in self.classes.items() if name not in inner]
        if len(outer) != 1:
            raise Refusal(_SEVERAL_NETWORKS)
        return self._instance(outer[0].body, None, self.globals)

    def _classes_in(self, node: ast.AST) -> set[str]:
        calls = (inner for inner in ast.walk(node) if isinstance(inner, ast.Call))
        return {dotted_name(call.func) for call in calls} & self.classes.keys()

    def _run(self, statements: list[ast.stmt], scope: Scope) -> list[ast.expr]:
        """Notes what each statement assigns, and returns the layers that stand on their own."""
        listed = []
        for statement in statements:
            match statement:
                case ast.Assign([target], value) | ast.AnnAssign(target, _, value) if (
                    value and dotted_name(target)
                ):
                    self._assign(dotted_name(target), value, scope)
                case ast.Expr(ast.Name(name)) if name in scope.modules:
                    pass  # As a notebook's last line shows the model.
                case ast.Expr(value) if _is_listed(value, is_script=bool(scope.modules)):
                    listed.append(value)
                case ast.ClassDef() | ast.FunctionDef():
                    pass
                case _:
                    self._forget(statement, scope)
        return listed

    def _assign(self, name: str, value: ast.expr, scope: Scope) -> None:
        value = _without_placement(value)
        with suppress(Refusal):
            scope.values[name] = value_of(value, scope.values)
            if scope.values[name] != ():
                return
        scope.values.pop(name, None)
        try:
            scope.modules[name] = self._module(value, scope)
        except Refusal as refusal:
            if _is_module(value) or name in scope.modules or name.startswith("self."):
                scope.modules[name] = refusal

    def _forget(self, statement: ast.stmt, scope: Scope) -> None:
        """What a loop or a branch changes is unknown from then on."""
        builds = any(isinstance(n, ast.Call) and _is_module(n) for n in ast.walk(statement))
        for name in _changed_names(statement):
            scope.values.pop(name, None)
            if builds or name in scope.modules:
                scope.modules[name] = cannot_follow(statement)

    def _module(self, node: ast.expr, scope: Scope) -> Links:
        if (links := scope.module(node)) is not None:
            return links
        match node:
            case ast.Tuple([ast.Constant(str()), inner]) | ast.Starred(inner):
                return self._module(inner, scope)
            case ast.Tuple(items) | ast.List(items):
                return concatenated(self._module(item, scope) for item in items)
            case ast.Call(_, items, []) if class_name(node) in _CONTAINERS:
                return concatenated(self._module(item, scope) for item in items)
            case ast.Call(ast.Name(name)) if name in self.classes:
                return self._instance(self.classes[name].body, node, scope)
            case ast.Call(function, args, keywords) if dotted_name(function):
                return [scope.link(class_name(node), args, keywords)]
            case ast.Name() | ast.Attribute() if dotted_name(node):
                return [scope.link(dotted_name(node), [], [])]
            case ast.ListComp() | ast.IfExp() | ast.BinOp():
                raise cannot_follow(node)
        raise not_a_layer(node)

    def _instance(self, body: list[ast.stmt], call: ast.Call | None, caller: Scope) -> Links:
        if self.nodes_read > _MAX_NODES_READ:
            raise too_nested()
        self.nodes_read += sum(1 for statement in body for _ in ast.walk(statement))
        scope = Scope(dict(self.globals.values))
        if body is self.statements:
            scope.modules.update(self.globals.modules)
        if init := _method(body, "__init__"):
            _pass_arguments(init.args, call, caller, scope)
            self._run(init.body, scope)
        forward = _method(body, "forward")
        return Forward(scope).follow(forward) if forward else self._declared(scope)

    def _declared(self, scope: Scope) -> Links:
        """Without a `forward`: each module that no later one contains, in the order written."""
        modules = [self._module(ast.Name(name), scope) for name in scope.modules]
        contained: set[Link] = set()
        outermost = []
        for links in reversed(modules):
            if not contained.issuperset(links):
                outermost.append(links)
            contained.update(links)
        if len(outermost) > 1:
            self.order_is_known = False
        return concatenated(reversed(outermost))


def _may_be_module(base: ast.expr) -> bool:
    return dotted_name(base).endswith("Module")


def _is_listed(node: ast.expr, is_script: bool) -> bool:
    """In a script, a line such as `summary(model)` is no layer; in a list, it is a wrong one."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return False
    if isinstance(node, ast.Call):
        name = class_name(node)
        is_command = name == "print" or is_script or not name or name.startswith("manual_seed")
        return _is_module(node) or not is_command
    return True


def _without_placement(node: ast.expr) -> ast.expr:
    match node:
        case ast.Call(ast.Attribute(module, method)) if method in _RETURN_THE_MODULE:
            return _without_placement(module)
    return node


def _pass_arguments(
    parameters: ast.arguments, call: ast.Call | None, caller: Scope, scope: Scope
) -> None:
    names = [parameter.arg for parameter in parameters.args[1:]]
    given = dict(zip(reversed(names), reversed(parameters.defaults), strict=False))
    for parameter, default in zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True):
        names.append(parameter.arg)
        if default:
            given[parameter.arg] = default
    if call:
        given.update(zip(names, call.args, strict=False))
        for keyword in call.keywords:
            if keyword.arg is None:
                raise cannot_follow(call)
            given[keyword.arg] = keyword.value
        if any(isinstance(argument, ast.Starred) for argument in call.args):
            raise cannot_follow(call)
    for name in names:
        scope.values.pop(name, None)
        with suppress(Refusal, KeyError):
            scope.values[name] = value_of(given[name], caller.values)
