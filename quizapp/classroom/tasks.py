"""Gives a task to a person, and finds it again."""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from quizapp.classroom import guests
from quizapp.classroom.access import Actor, membership
from quizapp.classroom.errors import NotFound
from quizapp.families import find_family
from quizapp.store.tables.courses import Course
from quizapp.store.tables.people import Person
from quizapp.store.tables.tasks import Purpose, StoredTask
from quizapp.tasks.family import Task
from quizapp.text import AxisOrder, Lang

_BY_ADDRESS = select(StoredTask).where(StoredTask.address == bindparam("address"))


def give_task(
    db: Session,
    person: Person,
    task: Task,
    *,
    purpose: Purpose,
    level: int | None,
    axes: AxisOrder = "chw",
    course_id: int | None = None,
    lang: Lang | None = None,
) -> StoredTask:
    guests.limit_work(db, person)
    stored = StoredTask(
        person_id=person.id,
        course_id=course_id,
        purpose=purpose,
        family=task.family.id,
        level=level,
        givens=task.givens,
        axes=axes,
        lang=lang,
    )
    db.add(stored)
    db.flush()
    return stored


def task_of(stored: StoredTask) -> Task:
    return find_family(stored.family).task(stored.givens)


def find_task(db: Session, address: str) -> StoredTask:
    """Checks no access: the caller must."""
    if (stored := db.scalar(_BY_ADDRESS, {"address": address})) is None:
        raise NotFound
    return stored


def own_task(db: Session, actor: Actor, address: str) -> StoredTask:
    stored = find_task(db, address)
    if stored.person_id != actor.person.id:
        raise NotFound
    if stored.course_id is not None:
        membership(db, actor, stored.course_id)
    return stored


def time_zone_of(db: Session, stored: StoredTask) -> str:
    return db.scalar(select(Course.time_zone).where(Course.id == stored.course_id)) or "UTC"
