"""Refusals whose kind matters to the caller. A plain `Refusal` means that the input is invalid."""

from quizapp.text import Message, Refusal, msg


class NotFound(Refusal):
    """Also for what exists but is someone else's, so that nobody learns that it does."""

    def __init__(self) -> None:
        super().__init__(msg("This doesn't exist, or it belongs to someone else."))


class Forbidden(Refusal):
    pass


class Conflict(Refusal):
    """The request was fine, but things have changed: a task is closed, a name is taken."""


class Throttled(Refusal):
    def __init__(self, message: Message, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after
