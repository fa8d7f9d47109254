"""A skill's rule, with one worked example."""

from flask import Blueprint, render_template, request

from quizapp.classroom.errors import NotFound
from quizapp.classroom.primers import example_for
from quizapp.classroom.tasks import own_task
from quizapp.families import FAMILY_IDS, find_family
from quizapp.render import html
from quizapp.text import translator
from quizapp.web.context import db
from quizapp.web.guard import Who, allow
from quizapp.web.identity import actor
from quizapp.web.language import lang

blueprint = Blueprint("primer", __name__)


@blueprint.get("/skills/<family_id>")
@allow(Who.ANYONE)
def show(family_id: str) -> str:
    """Opened from a task, it follows that task's conventions and leads back to it."""
    if family_id not in FAMILY_IDS:
        raise NotFound
    family, address = find_family(family_id), request.args.get("task")
    stored = own_task(db(), actor(), address) if address else None
    say = translator(lang(), stored.axes if stored else "chw")
    example = example_for(db(), family, stored)
    return render_template(
        "practice/primer.html",
        family=family,
        stored=stored,
        rule=html.blocks_html(family.rule, say),
        example=html.solved_html(example, say),
        steps=html.steps_html(example.steps, say),
    )
