"""No process that the server starts outlives it."""

import multiprocessing
import os
import signal
import threading


def end_with_parent() -> None:
    """Sends this process a SIGTERM when its parent is gone, however that came about."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
