"""Gives a task to a person, and finds it again."""

from functools import cache, lru_cache
from typing import Any

from sqlalchemy import Select, bindparam, select
from sqlalchemy.orm import Session, joinedload, lazyload

from quizapp.classroom.access import Actor, admitted
from quizapp.classroom.errors import NotFound
from quizapp.classroom.people import guests
from quizapp.families import find_family
from quizapp.maths import exact_json
from quizapp.store.tables.assignments import Assignment, Extension
from quizapp.store.tables.courses import Member
from quizapp.store.tables.people import Person
from quizapp.store.tables.tasks import Purpose, StoredTask
from quizapp.tasks.family import Family, Task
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
    return _task(find_family(stored.family), exact_json.dumps(stored.givens))


@lru_cache(maxsize=64)
def _task(family: Family[Any], givens: str) -> Task:
    """Solved once for an answer and for the page that follows it."""
    return family.task(exact_json.loads(givens))


def find_task(db: Session, address: str) -> StoredTask:
    """Checks no access: the caller must."""
    if (stored := db.scalar(_BY_ADDRESS, {"address": address})) is None:
        raise NotFound
    return stored


def own_task(db: Session, actor: Actor, address: str) -> StoredTask:
    """With all that its rules depend on, in one query: every task page and answer begins here."""
    found = db.execute(_own_task(), {"address": address, "person": actor.person.id})
    if (row := found.unique().one_or_none()) is None:
        raise NotFound
    stored, member = row
    if stored.course_id is not None:
        admitted(actor, member)
    return stored


@cache
def _own_task() -> Select[StoredTask, Member]:
    its_owner = (Member.course_id == StoredTask.course_id) & (
        Member.person_id == StoredTask.person_id
    )
    assignment = joinedload(StoredTask.assignment).options(
        lazyload(Assignment.course),
        joinedload(Assignment.extensions).joinedload(Extension.member, innerjoin=False),
    )
    return (
        _BY_ADDRESS.where(StoredTask.person_id == bindparam("person"))
        .add_columns(Member)
        .outerjoin(Member, its_owner)
        .options(joinedload(StoredTask.course), joinedload(StoredTask.slot), assignment)
    )
