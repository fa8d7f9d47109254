"""Plans to start from."""

from sqlalchemy.orm import Session

from quizapp.classroom.access import Actor
from quizapp.classroom.reports.mistakes import commonest_remedies
from quizapp.classroom.teaching.members import list_members
from quizapp.sheets.plan import Plan, PlanSlot
from quizapp.store.tables.courses import Course
from quizapp.text import Lang

_BASICS = ("conv1d", "conv2d", "pooling", "output-shape", "parameters")


def basic_plan(lang: Lang) -> Plan:
    """Groups A and B, with an easy task on each of the basics."""
    return Plan(slots=tuple(PlanSlot(family=family) for family in _BASICS), lang=lang, variants=2)


def course_plan(course: Course) -> Plan:
    """In the course's language and conventions, and on its families."""
    plan = basic_plan(course.lang).but(conventions=course.conventions)
    if course.families is None:
        return plan
    families = [family for family in _BASICS if family in course.families] or course.families
    return plan.but(slots=tuple(PlanSlot(family=family) for family in families[: len(_BASICS)]))


def remedial_slots(db: Session, actor: Actor, course_id: int) -> tuple[PlanSlot, ...]:
    """A task for each of the class's commonest mistakes, which that task can show."""
    return tuple(
        PlanSlot(family=item.family, level=item.level, exposing=item.exposing)
        for item in commonest_remedies(db, actor, course_id)
    )


def class_list(db: Session, actor: Actor, course_id: int) -> list[str]:
    """The names for one sheet a student."""
    return [member.name for member in list_members(db, actor, course_id) if member.active]
