"""Every answer that one student gave in a course."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from quizapp.store.tables.courses import Member
from quizapp.store.tables.tasks import Attempt, StoredTask

_PAGE_SIZE = 50


def attempts_of(
    db: Session, student: Member, before: int | None = None, size: int = _PAGE_SIZE
) -> tuple[Sequence[tuple[Attempt, StoredTask]], int | None]:
    """A page, the latest first, and the `before` of the next page, if any."""
    query = select(Attempt, StoredTask).join(StoredTask)
    query = query.filter_by(course_id=student.course_id, person_id=student.person_id)
    if before is not None:
        query = query.where(Attempt.id < before)
    query = query.options(selectinload(Attempt.diagnoses), selectinload(StoredTask.assignment))
    found = db.execute(query.order_by(Attempt.id.desc()).limit(size + 1)).all()
    return found[:size], found[size - 1][0].id if len(found) > size else None
