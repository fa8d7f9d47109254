import pytest

from quizapp.store.database import secret


@pytest.fixture
def app(app, db):
    """Real servers on the test's database accept the cookies that this app signs."""
    secret(db, "session", lambda: app.secret_key)
    db.commit()
    return app
