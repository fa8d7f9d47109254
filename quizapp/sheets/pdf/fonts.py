"""Finds out early whether the fonts can print a teacher's own words."""

from quizapp.maths import exact_json
from quizapp.sheets.pdf.typesetting import TEMPLATE, typeset
from quizapp.sheets.worksheet import Worksheet


def require_printable(worksheet: Worksheet) -> None:
    """Raises the `Refusal` that an export would otherwise meet, perhaps at its very last name."""
    plan = worksheet.plan
    words = [plan.title, plan.instructions, *filter(None, plan.students)]
    typeset([exact_json.dumps(words)], "tagged", TEMPLATE.with_name("specimen.typ"))
