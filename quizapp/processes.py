"""No process that the server starts outlives it."""

import multiprocessing
import os
import signal
import threading
import time

STOPPING_SECONDS = 25
"""How long a process that is told to stop has for finishing its requests."""


def end_with_parent() -> None:
    """Sends this process a SIGTERM when its parent is gone, however that came about."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)
            time.sleep(STOPPING_SECONDS)
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
