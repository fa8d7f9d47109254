"""`quizapp generate`: tasks as JSON, for scripts."""

from itertools import islice

import click

from quizapp.cli import _options
from quizapp.families import find_family
from quizapp.maths import exact_json
from quizapp.render.records import task_record
from quizapp.tasks.conventions import Conventions
from quizapp.tasks.drawing import draw_tasks
from quizapp.text import Lang, translator


@click.command(epilog=_options.FAMILIES)
@click.argument("family")
@click.option("--level", type=click.IntRange(1, 3), default=1, show_default=True)
@_options.seed
@click.option("--count", type=click.IntRange(1, 1_000_000), default=1, show_default=True)
@_options.lang
@_options.conventions
def command(
    family: str, level: int, seed: str, count: int, lang: Lang, conventions: Conventions
) -> None:
    """Print tasks with their keys, one JSON object a line."""
    say = translator(lang, conventions.axes)
    tasks = draw_tasks(find_family(_options.family_id(family)), level, seed, conventions.flip)
    for task in islice(tasks, count):
        click.echo(exact_json.dumps(task_record(task, level, say)))
