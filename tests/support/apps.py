"""Fixtures: a database and an app of one's own for each test."""

import shutil
from datetime import UTC, datetime, timedelta

import pytest

from quizapp import clock
from quizapp.settings import Settings
from quizapp.store.columns import Table
from quizapp.store.database import connect, session_factory


@pytest.fixture(scope="session")
def empty_data_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    engine = connect(Settings(folder))
    Table.metadata.create_all(engine)
    engine.dispose()
    return folder


@pytest.fixture
def settings(empty_data_dir, tmp_path):
    return Settings(shutil.copytree(empty_data_dir, tmp_path / "data"))


@pytest.fixture
def engine(settings):
    engine = connect(settings)
    yield engine
    engine.dispose()


@pytest.fixture
def db(engine):
    """The test's own session. Commit before a request, and expire it to see what one changed."""
    with session_factory(engine)() as session:
        yield session


@pytest.fixture(scope="session")
def shared_app(empty_data_dir, tmp_path_factory):
    from quizapp.web.app import create_app

    folder = shutil.copytree(empty_data_dir, tmp_path_factory.mktemp("app") / "data")
    app = create_app(Settings(folder))
    app.testing = True
    return app


@pytest.fixture
def app(shared_app, settings, engine):
    """Building the app and compiling its templates once keeps the tests quick."""
    shared_app.settings, shared_app.new_session = settings, session_factory(engine)
    return shared_app


@pytest.fixture
def pass_time(monkeypatch):
    """`pass_time(days=2)` moves the server's clock on."""
    offsets = []
    monkeypatch.setattr(clock, "now", lambda: datetime.now(UTC) + sum(offsets, timedelta()))
    return lambda **amount: offsets.append(timedelta(**amount))
