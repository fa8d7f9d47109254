import pytest
from sqlalchemy import delete, select, update
from sqlalchemy.exc import InvalidRequestError
from sqlalchemy.orm import Session

from quizapp.store.database import lock
from quizapp.store.tables.assignments import Slot
from quizapp.store.tables.people import Person
from quizapp.store.writing import update_unless_changed
from tests.support.assignments import add_assignment
from tests.support.visitors import add_course, add_person

WATCHED = ("id", "name", "login")


def test_a_row_changed_at_once_is_an_ordinary_row(db, engine):
    person, namesake = add_person(db, name="Ada"), add_person(db, name="Ada")
    assert update_unless_changed(db, person, WATCHED, login="ada")
    assert person.login == "ada" and not db.dirty
    person.name = "Ada L."
    db.commit()
    with Session(engine) as other:
        rows = other.execute(select(Person.id, Person.name, Person.login).order_by(Person.id))
        assert rows.all() == [(person.id, "Ada L.", "ada"), (namesake.id, "Ada", None)]


@pytest.mark.parametrize("change", [{"name": "Eva"}, {"login": "eva"}])
def test_a_row_that_another_has_changed_is_left_alone(db, engine, change):
    person = add_person(db, name="Ada")
    with Session(engine) as other, other.begin():
        other.execute(update(Person).values(change))
    assert not update_unless_changed(db, person, WATCHED, is_admin=True)
    assert (person.is_admin, db.scalar(select(Person.is_admin))) == (False, False)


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
