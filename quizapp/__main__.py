"""The process behind the `quizapp` command and `python -m quizapp`."""

import gc
import io
import os
import sys
from types import ModuleType


def run() -> None:
    """No idle BLAS threads, no search for plugins, and output in UTF-8."""
    # The solver's small arrays gain nothing from a pool of threads, here or in a server's workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _leave_out_pydantic_plugins()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # What is imported stays for good, so garbage is looked for only once a command is loaded.
    gc.disable()
    from quizapp.cli import main

    try:
        main()
    finally:
        gc.freeze()  # Nor is it worth a last search as Python exits.


def _leave_out_pydantic_plugins() -> None:
    """Even when switched off, their loader takes a twentieth of a short command to import."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # For the processes that we start.
    loader = ModuleType("pydantic.plugin._loader")
    vars(loader).update(get_plugins=tuple)
    sys.modules[loader.__name__] = loader


if __name__ == "__main__":
    run()
