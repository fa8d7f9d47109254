import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError, OperationalError

from quizapp.settings import Settings
from quizapp.store import sqlite
from quizapp.store.database import closing, connect, lock, session_factory
from quizapp.store.tables.people import Person
from quizapp.store.tables.site import Tally
from quizapp.store.turns import Turns
from quizapp.text import Refusal
from tests.support.servers import wait_until
from tests.support.visitors import add_person


def test_writers_lose_no_update(db, engine):
    db.add(Tally(key="k", count=0, expires_at=datetime.now(UTC)))
    db.commit()

    def count(_):
        with session_factory(engine).begin() as own:
            tally = own.get(Tally, "k")
            lock(own, tally)
            tally.count += 1

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(count, range(80)))
    assert db.scalar(select(Tally.count)) == 80


def test_a_failed_write_lets_the_next_one_in(db, engine):
    add_person(db, login="ada")
    with pytest.raises(IntegrityError), session_factory(engine)() as other:
        add_person(other, login="ada")
    assert add_person(db, login="grace").id


def test_a_savepoint_commits_nothing(db):
    with db.begin_nested():
        db.add(Person(role="guest"))
    db.rollback()
    assert db.scalar(select(Person)) is None


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        (Person.name == "a\0b", "U\\+0000"),
        (Person.name.contains("\ud800"), "U\\+D800"),
        (Person.id == 2**31, "too large"),
        (Person.id.in_([1, -(10**30)]), "too large"),
    ],
)
def test_what_one_database_cannot_hold_is_refused_on_both(db, condition, cause):
    with pytest.raises(Refusal, match=cause):
        db.scalar(select(Person).where(condition))


def test_such_values_are_refused_among_many_rows(db):
    db.add_all([Person(role="guest", name=name) for name in ("a", "b\0")])
    with pytest.raises(Refusal):
        db.flush()


def test_sqlite_syncs_every_commit(tmp_path):
    with closing(connect(Settings(tmp_path))) as engine, engine.connect() as connection:
        names = ("journal_mode", "synchronous", "foreign_keys")
        assert [connection.exec_driver_sql(f"PRAGMA {n}").scalar() for n in names] == ["wal", 2, 1]


def test_an_sqlite_writer_does_not_wait_for_ever(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "PATIENCE_SECONDS", 0.01)
    with closing(connect(Settings(tmp_path))) as engine, engine.begin() as first:
        first.exec_driver_sql("CREATE TABLE a (x)")
        with pytest.raises(OperationalError, match="too long"), engine.begin() as second:
            second.exec_driver_sql("CREATE TABLE b (x)")


def test_a_busy_process_cannot_jump_the_queue(tmp_path):
    fcntl = pytest.importorskip("fcntl")
    busy, other, order = Turns(f"{tmp_path}/db"), Turns(f"{tmp_path}/db"), []

    def write(turns):
        turns.take(60)
        order.append(turns)
        turns.pass_on()

    def someone_waits():
        with (tmp_path / "db-next").open() as place:
            try:
                return fcntl.flock(place, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True

    busy.take(60)
    threading.Thread(target=write, args=(other,)).start()
    wait_until(someone_waits)
    busy.pass_on()
    write(busy)
    assert order == [other, busy]
