"""Jinja without two features that we don't use and that every page would pay for."""

from collections.abc import MutableMapping
from typing import Any

from jinja2 import Environment, StrictUndefined
from jinja2.runtime import Context, Macro

OPTIONS: dict[str, Any] = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}


class _Context(Context):
    def call(
        self,
        function: Any,
        /,
        *args: Any,
        _loop_vars: Any = None,
        _block_vars: Any = None,
        **kwargs: Any,
    ) -> Any:
        """No function can ask for the context: looking for that wish costs more than most calls."""
        if type(function) is Macro:
            return function(self.eval_ctx, *args, **kwargs)
        return function(*args, **kwargs)


class LeanEnvironment(Environment):
    context_class = _Context

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A template sees no global that is added later. Jinja's ChainMap is slow to copy."""
        return {**self.globals, **(d or {})}
