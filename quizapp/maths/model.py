"""The base of every problem and of every task's givens, and how their faults are worded."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from quizapp.text import Message, Refusal, formula, joined, msg

_FAULTS_SHOWN = 3


class Model(BaseModel):
    # Schemas are built on first use, so a command pays only for the models that it needs.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def parse(cls, data: object) -> Self:
        """Validates outside data, or raises a `Refusal` that names the field and the cause."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise Refusal(describe_faults(error)) from error

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed and nothing checked, as a mistake needs."""
        return self.model_copy(update=changes)


def describe_faults(error: ValidationError) -> Message:
    faults: dict[str, Message] = {}
    for fault in error.errors():
        cause = fault.get("ctx", {}).get("error")
        if isinstance(cause, Refusal):
            reason = cause.message
        elif fault["type"] == "missing":
            reason = msg("This field is missing.")
        elif fault["type"] == "extra_forbidden":
            reason = msg("There is no such field.")
        else:
            reason = formula("{}.", fault["msg"])
        # A union reports once for each of its members; the first says enough.
        field = str(fault["loc"][0])[:40] if fault["loc"] else ""
        faults.setdefault(field, formula("{}: {}", field, reason) if field else reason)
    return joined(" ", list(faults.values())[:_FAULTS_SHOWN])
