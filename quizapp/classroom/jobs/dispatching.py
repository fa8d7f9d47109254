"""Starts a crew for each lane that has work. An idle server has no process for jobs at all."""

import multiprocessing
import threading
import time
from multiprocessing.process import BaseProcess
from typing import NoReturn

from sqlalchemy.orm import Session, sessionmaker

from quizapp.classroom.jobs.kinds import Lane, all_kinds
from quizapp.classroom.jobs.lanes import (
    POLL_SECONDS,
    STAFFING,
    Crew,
    surviving_failures,
    work_as_process,
)
from quizapp.classroom.jobs.leases import due_kinds
from quizapp.classroom.jobs.queue import start_periodic
from quizapp.processes import put_in_background
from quizapp.settings import Settings


def dispatch_forever(settings: Settings, new_session: sessionmaker[Session]) -> NoReturn:
    kinds = all_kinds()
    unscheduled = list(kinds.values())
    crews: dict[Lane, threading.Thread | BaseProcess] = {}
    while True:
        time.sleep(POLL_SECONDS)
        crews = {lane: crew for lane, crew in crews.items() if crew.is_alive()}
        with surviving_failures(), new_session() as db:
            start_periodic(db, unscheduled)
            db.commit()
            unscheduled = []
            for lane in {kinds[name].lane for name in due_kinds(db, kinds)} - crews.keys():
                crews[lane] = _start_crew(settings, new_session, lane)


def _start_crew(
    settings: Settings, new_session: sessionmaker[Session], lane: Lane
) -> threading.Thread | BaseProcess:
    if not STAFFING[lane].own_process:
        thread = threading.Thread(target=Crew(settings, new_session, lane).work, daemon=True)
        thread.start()
        return thread
    context = multiprocessing.get_context("spawn")
    process = context.Process(target=work_as_process, args=(settings, lane), daemon=True)
    process.start()
    assert process.pid
    put_in_background(process.pid)  # From here, so that even its imports give way.
    return process
