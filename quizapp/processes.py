"""No process that the server starts outlives it, or holds its students up."""

import multiprocessing
import os
import signal
import sys
import threading
import time

STOPPING_SECONDS = 25
"""How long a process that is told to stop has for finishing its requests."""
_BACKGROUND_NICENESS = 15


def end_with_parent() -> None:
    """Sends this process a SIGTERM when its parent is gone, however that came about."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)
            time.sleep(STOPPING_SECONDS)
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def put_in_background(pid: int) -> None:
    if sys.platform != "win32":
        os.setpriority(os.PRIO_PROCESS, pid, os.nice(0) + _BACKGROUND_NICENESS)


def confine_to_idle_cores(child: int) -> None:
    """If this process is in the background. Not for a child that others may have to wait for."""
    if sys.platform == "linux" and os.nice(0) >= _BACKGROUND_NICENESS:
        os.sched_setscheduler(child, os.SCHED_IDLE, os.sched_param(0))
