"""The students of a course, as its teacher manages them."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import AfterValidator, model_validator
from sqlalchemy import delete, exists, func, select
from sqlalchemy.orm import Session, joinedload

from quizapp.classroom.access import Actor, editable_course, taught_course
from quizapp.classroom.errors import Conflict, NotFound
from quizapp.classroom.names import OptionalName, by_name, matching, required_name, tidy_name
from quizapp.classroom.rosters.entries import MAX_STUDENT_ID
from quizapp.classroom.rosters.layout import EMAIL
from quizapp.classroom.rosters.limits import MAX_ROWS
from quizapp.classroom.teaching.forfeits import lift_forfeits
from quizapp.classroom.worksheets.saved import forget_students
from quizapp.maths.model import Model
from quizapp.store.database import lock
from quizapp.store.tables.courses import Course, Member
from quizapp.store.tables.people import Person
from quizapp.store.tables.tasks import StoredTask
from quizapp.text import Count, Refusal, msg

MAX_STUDENTS = MAX_ROWS


def tidy_email(typed: str | None) -> str | None:
    if (email := (typed or "").strip()) and not EMAIL.fullmatch(email):
        raise Refusal(msg("This is not an email address."))
    return email or None


def tidy_student_id(typed: str | None) -> str | None:
    if len(typed or "") > MAX_STUDENT_ID:
        raise Refusal(msg("The name or the student number is too long."))
    return tidy_name(typed or "") or None


class MemberDetails(Model):
    given_name: OptionalName = ""
    family_name: OptionalName = ""
    email: Annotated[str | None, AfterValidator(tidy_email)] = None
    student_id: Annotated[str | None, AfterValidator(tidy_student_id)] = None

    @model_validator(mode="after")
    def _has_a_name(self) -> Self:
        required_name(self.name)
        return self

    @property
    def name(self) -> str:
        return f"{self.given_name} {self.family_name}".strip()

    def apply_to(self, member: Member) -> None:
        for field, value in self:
            setattr(member, field, value)


def students_of(db: Session, course: Course) -> list[Member]:
    """By family name, with those who were removed."""
    query = select(Member).filter_by(course_id=course.id, role="student")
    students = db.scalars(query.options(joinedload(Member.person)).order_by(Member.id))
    return by_name(students)


def list_members(db: Session, actor: Actor, course_id: int, search: str = "") -> Sequence[Member]:
    return matching(students_of(db, taught_course(db, actor, course_id)), search)


def find_member(db: Session, actor: Actor, course_id: int, member_id: int) -> Member:
    """A student of a course that the actor teaches."""
    course = taught_course(db, actor, course_id)
    member = db.scalar(select(Member).filter_by(id=member_id, course_id=course.id, role="student"))
    if member is None:
        raise NotFound
    return member


def editable_member(db: Session, actor: Actor, course_id: int, member_id: int) -> Member:
    editable_course(db, actor, course_id)
    return find_member(db, actor, course_id, member_id)


def add_member(db: Session, actor: Actor, course_id: int, details: MemberDetails) -> Member:
    course = editable_course(db, actor, course_id)
    make_room(db, course, 1)
    _require_free(db, course.id, details)
    member = listed_member(course, details)
    db.add(member)
    db.flush()
    return member


def listed_member(course: Course, details: MemberDetails) -> Member:
    """An entry of the class list. Only its sign-in slip opens it."""
    person = Person(role="student", name=details.name)
    return Member(course_id=course.id, person=person, listed=True, **dict(details))


def make_room(db: Session, course: Course, newcomers: int) -> None:
    """Locks the course, so that whoever adds students next sees these."""
    lock(db, course)
    size = db.scalar(
        select(func.count()).where(Member.course_id == course.id, Member.role == "student")
    )
    if (size or 0) + newcomers > MAX_STUDENTS:
        raise Conflict(
            msg("A course may have at most {limit} students.", limit=Count(MAX_STUDENTS))
        )


def change_member(
    db: Session, actor: Actor, course_id: int, member_id: int, details: MemberDetails
) -> Member:
    member = editable_member(db, actor, course_id, member_id)
    lock(db, member.course)
    _require_free(db, course_id, details, member.id)
    details.apply_to(member)
    if member.listed and member.person.login is None:
        member.person.name = details.name
    return member


def _require_free(db: Session, course_id: int, details: MemberDetails, but: int = 0) -> None:
    others = select(Member).where(Member.course_id == course_id, Member.id != but)
    for column, value in ((Member.student_id, details.student_id), (Member.email, details.email)):
        if value and (owner := db.scalar(others.where(func.lower(column) == func.lower(value)))):
            raise Conflict(
                msg("“{value}” already belongs to {name}.", value=value, name=owner.name)
            )


def set_active(db: Session, actor: Actor, course_id: int, member_id: int, active: bool) -> Member:
    """Removes a student but keeps their results, or lets them back in."""
    member = editable_member(db, actor, course_id, member_id)
    member.active = active
    member.on_hold = member.on_hold and not active
    return member


def allow_new_start(db: Session, actor: Actor, course_id: int, member_id: int) -> None:
    lift_forfeits(db, editable_member(db, actor, course_id, member_id))


def delete_member(db: Session, actor: Actor, course_id: int, member_id: int) -> None:
    erase_member(db, editable_member(db, actor, course_id, member_id))


def erase_member(db: Session, member: Member) -> None:
    """With their work in the course, and with a student's account if it is in no other course."""
    forget_students(db, member.course_id, [member])
    db.execute(delete(StoredTask).filter_by(person_id=member.person_id, course_id=member.course_id))
    db.execute(delete(Member).filter_by(id=member.id))
    elsewhere = exists().where(Member.person_id == Person.id)
    db.execute(delete(Person).filter_by(id=member.person_id, role="student").where(~elsewhere))
