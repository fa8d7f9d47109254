import pytest
from sqlalchemy import delete, select
from sqlalchemy.exc import InvalidRequestError
from sqlalchemy.orm import Session

from quizapp.store.database import lock
from quizapp.store.tables.assignments import Slot
from quizapp.store.tables.people import Person
from quizapp.store.writing import insert_now, update_now
from tests.support.assignments import add_assignment
from tests.support.visitors import add_course, add_person


def test_a_row_written_at_once_is_an_ordinary_row(db, engine):
    person = insert_now(db, Person, role="student", name="Ada")
    update_now(db, person, login="ada")
    assert (db.get(Person, person.id), person.login, person.is_admin) == (person, "ada", False)
    assert not db.dirty
    person.name = "Ada L."
    db.commit()
    with Session(engine) as other:
        assert other.execute(select(Person.name, Person.login)).one() == ("Ada L.", "ada")


def test_a_row_written_at_once_is_rolled_back(db):
    insert_now(db, Person, role="student")
    db.rollback()
    assert db.scalar(select(Person)) is None


def test_a_lock_renews_the_lists_of_an_unchanged_row(db, engine):
    teacher = add_person(db, "teacher")
    assignment = add_assignment(db, teacher, add_course(db, teacher))
    first, *others = assignment.all_slots
    with Session(engine) as other, other.begin():
        other.get(Slot, first.id).voided = True
        other.add(Slot(assignment_id=assignment.id, position=99, family="conv1d", level=1))
    lock(db, assignment)
    assert (len(assignment.all_slots), first.voided) == (len(others) + 2, True)


def test_a_deleted_row_cannot_be_locked(db, engine):
    person = add_person(db)
    with Session(engine) as other, other.begin():
        other.execute(delete(Person))
    with pytest.raises(InvalidRequestError):
        lock(db, person)
