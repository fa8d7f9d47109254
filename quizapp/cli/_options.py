"""Options that several commands share."""

import click

from quizapp.maths import exact_json
from quizapp.tasks.conventions import Conventions
from quizapp.tasks.dice import secret_seed
from quizapp.text import LANGUAGES


def _read_conventions(text: str) -> Conventions:
    if text.lstrip().startswith("{"):
        return Conventions.parse(exact_json.loads(text))
    chosen: dict[str, object] = {}
    for word in text.lower().replace(",", " ").split():
        if word in ("flip", "no-flip"):
            chosen["flip"] = word == "flip"
        elif word in ("chw", "hwc"):
            chosen["axes"] = word
        else:
            raise click.BadParameter(f"“{word}” is none of flip, no-flip, chw and hwc.")
    return Conventions.parse(chosen)


lang = click.option(
    "--lang",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    default="en",
    show_default=True,
)
seed = click.option(
    "--seed", default=secret_seed, help="The same seed gives the same tasks. Default: a secret one."
)
conventions = click.option(
    "--conventions",
    default="",
    callback=lambda _context, _parameter, text: _read_conventions(text),
    help="""Your lecture's: flip or no-flip, chw or hwc. As words, "flip,hwc", or as JSON.""",
)
