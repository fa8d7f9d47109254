"""Deletes what has run out: idle guests, links, tallies and ended sign-ins."""

from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from quizapp import clock
from quizapp.classroom.jobs import Run, job
from quizapp.store.tables.people import EndedSignIn, OneTimeLink, Person
from quizapp.store.tables.site import Tally

BATCH = 200


@job("expire", every=timedelta(hours=1))
def sweep(db: Session, _run: Run) -> None:
    """Commits batch by batch, so that no answer waits long for the database."""
    for table in (Person, OneTimeLink, Tally, EndedSignIn):
        (key,) = table.__table__.primary_key
        has_run_out = table.expires_at <= clock.now()
        while batch := db.scalars(select(key).where(has_run_out).limit(BATCH)).all():
            db.execute(delete(table).where(key.in_(batch), has_run_out))
            db.commit()
