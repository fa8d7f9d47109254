"""`quizapp solve`: the reference solver on a file of problems."""

from typing import TextIO

import click

from quizapp.cli import _options
from quizapp.maths import exact_json
from quizapp.maths.problems import solve_problem
from quizapp.text import Lang, Refusal, translator


@click.command()
@click.argument("file", type=click.File(encoding="utf-8-sig", errors="replace"))
@_options.lang
def command(file: TextIO, lang: Lang) -> None:
    """Solve the JSON problem on each line of FILE (- is standard input).

    Prints one answer a line. A bad line gets {"error": …}, and the exit status is then 1.
    """
    failed = False
    for line in filter(str.strip, file):
        try:
            answer = solve_problem(exact_json.loads(line), lang)
        except Refusal as refusal:
            answer, failed = {"error": translator(lang)(refusal.message)}, True
        click.echo(exact_json.dumps(answer))
    if failed:
        raise SystemExit(1)
