"""A script that runs Typst and exits, because Typst keeps its memory until then.

It takes a template and a mode, reads one job a line, and writes the pickled list of files, or
Typst's complaint as a string. It imports nothing of quizapp, and so starts quickly.
"""

import pickle
import sys
from pathlib import Path

import typst

_PREVIEW_PPI = 96


def _compile(compiler: typst.Compiler, mode: str, job: str) -> list[bytes]:
    # Both standards forbid a missing glyph, which plain PDF would print as an empty box.
    tagged = mode == "tagged"
    result = compiler.compile(
        sys_inputs={"job": job}, pdf_standards="ua-1" if tagged else "a-2b", pdf_tags=tagged
    )
    if mode == "preview":
        result = compiler.compile(format="png", ppi=_PREVIEW_PPI)
    assert result is not None
    return result if isinstance(result, list) else [result]


def _main(template: Path, mode: str) -> None:
    compiler = typst.Compiler(template, root=template.parent, ignore_system_fonts=True)
    outcome: list[bytes] | str
    try:
        outcome = [
            file for job in sys.stdin.buffer for file in _compile(compiler, mode, job.decode())
        ]
    except typst.TypstError as error:
        outcome = error.diagnostic
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _main(Path(sys.argv[1]), sys.argv[2])
