"""Finds the chain of layers in what people paste: a list, PyTorch source or `print(model)`."""

import re

from quizapp.maths.literals import plain
from quizapp.maths.pasted.chain import Reading
from quizapp.maths.pasted.printed import is_printed, read_printed
from quizapp.maths.pasted.source import read_source
from quizapp.text import Count, Message, Refusal, msg

MAX_PASTED_LENGTH = 30_000
# A Markdown fence, an interactive prompt or a list's number.
_DECORATION = re.compile(
    r"^(```.*|>>> ?|\.\.\.( |$)|[ \t]*\d+[.)][ \t]+(?=[A-Za-z]))", re.MULTILINE
)


def split_layers(text: str) -> list[str]:
    """The layers in the order in which they run, each of which `parse_layer` reads."""
    return _read(text).layers()


def order_caveat(text: str) -> Message | None:
    """What to show beside the answer if the text only lists a class's layers."""
    if _read(text).order_is_known:
        return None
    return msg(
        "This text doesn't show forward(), so each layer is taken once, in the order listed, with "
        "Flatten() before the first Linear. If forward() does anything else, such as pooling, "
        "paste the whole class."
    )


def _read(text: str) -> Reading:
    if len(text) > MAX_PASTED_LENGTH:
        raise Refusal(
            msg("The layers may take at most {limit} characters.", limit=Count(MAX_PASTED_LENGTH))
        )
    clean = _DECORATION.sub("", "\n".join(plain(text).splitlines()))
    reading = read_printed(clean) if is_printed(clean) else read_source(clean)
    if not reading.links:
        raise Refusal(msg("No layer was found. Write one a line, such as Conv2d(3, 16, 5)."))
    return reading
