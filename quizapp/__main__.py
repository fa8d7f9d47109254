"""The process behind the `quizapp` command and `python -m quizapp`."""

import gc
import io
import os
import sys


def run() -> None:
    """No idle BLAS threads, no search for plugins, and output in UTF-8."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # What is imported stays for good, so garbage is looked for only once a command is loaded.
    gc.disable()
    from quizapp.cli import main

    try:
        main()
    finally:
        gc.freeze()  # Nor is it worth a last search as Python exits.


if __name__ == "__main__":
    run()
