"""A course with one of everything that an address can name."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from benchmarks.seeding import SeededClass, seed_class
from benchmarks.visitors import Visitor, visitor
from quizapp import clock
from quizapp.classroom import attempts
from quizapp.classroom.access import Actor
from quizapp.classroom.api import students, tokens
from quizapp.classroom.coursework import adjustments, regrading
from quizapp.classroom.coursework.scores import assignments_in
from quizapp.classroom.jobs import run_due_jobs
from quizapp.classroom.tasks import give_task, task_of
from quizapp.classroom.tutor import practice, self_tests
from quizapp.classroom.worksheets.exports import request_export
from quizapp.classroom.worksheets.saved import create_worksheet
from quizapp.sheets.drafts import draft
from quizapp.sheets.options import ExportOptions
from quizapp.sheets.plan import Plan, PlanSlot
from quizapp.store.tables.assignments import Assignment
from quizapp.store.tables.tasks import Attempt, Diagnosis, StoredTask
from quizapp.web.context import App

STUDENTS, ASSIGNMENTS, EXTENSIONS, WORKSHEET_TASKS = 100, 2, 3, 3
"""At scale 1."""
FAMILY = "conv2d"


@dataclass(frozen=True)
class School:
    app: App
    teacher: Visitor
    student: Visitor
    token: str
    arguments: dict[str, object]
    """By the name of an address's argument."""


def seed_school(app: App, db: Session, scale: int) -> School:
    seeded = seed_class(db, STUDENTS * scale, ASSIGNMENTS * scale)
    seeded.teacher.is_admin = True
    teacher, member = Actor(seeded.teacher), seeded.students[0]
    assignment = assignments_in(db, seeded.course)[0]
    _grant_extensions(db, seeded, assignment, EXTENSIONS * scale)
    token = tokens.create_token(db, teacher, "Benchmark")
    (stored_token,) = tokens.list_tokens(db, teacher)
    own = practice.practise(db, Actor(member.person), FAMILY, 1, seeded.course.id)
    scripted = students.student_named(db, stored_token.caller, "simulated")
    twin = give_task(db, scripted, task_of(own), purpose="api", level=1)
    attempts.submit(db, twin, task_of(own).key, "en")
    plan = Plan(slots=(PlanSlot(family=FAMILY, count=WORKSHEET_TASKS * scale),))
    worksheet = create_worksheet(db, teacher, draft(plan, "benchmark"))
    export = request_export(db, teacher, worksheet.id, ExportOptions(format="json")).export
    homework = select(StoredTask.address).filter_by(slot_id=assignment.slots[0].id)
    arguments = {
        "course_id": seeded.course.id,
        "member_id": member.id,
        "assignment_id": assignment.id,
        "position": 1,
        "address": own.address,
        "homework": db.scalar(homework.filter_by(person_id=member.person_id)),
        "id": twin.address,
        "student": "simulated",
        "attempt_id": db.scalar(select(Attempt.id).order_by(Attempt.id).limit(1)),
        "mistake_id": db.scalar(select(Diagnosis.mistake).limit(1)),
        "regrade_id": regrading.begin_regrade(db, teacher, assignment.id).id,
        "key": self_tests.begin(db, Actor(member.person), seeded.course.id).key,
        "worksheet_id": worksheet.id,
        "export_id": export.id,
        "token_id": stored_token.id,
        "family_id": FAMILY,
        "form": "csv",
    }
    db.commit()
    run_due_jobs(db, app.settings)
    return School(app, visitor(app, seeded.teacher), visitor(app, member.person), token, arguments)


def _grant_extensions(db: Session, seeded: SeededClass, assignment: Assignment, count: int) -> None:
    assignment.due_at = clock.now() + timedelta(days=1)
    later = assignment.due_at + timedelta(days=1)
    for member in seeded.students[-count:]:
        adjustments.extend_deadline(db, Actor(seeded.teacher), assignment.id, member.id, later)
