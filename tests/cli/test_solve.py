import os
import subprocess
import sys

from click.testing import CliRunner

from quizapp.cli import main

THIRDS = '{"op": "conv1d", "input": [[1, 0.3, 3]], "kernel": [[["1/3"]]]}'
ANSWER = '{"result":[["1/3",0.1,1]]}'


def test_a_file_saved_on_windows_gives_exact_answers(tmp_path):
    path = tmp_path / "problems.jsonl"
    path.write_bytes(f"\ufeff{THIRDS}\r\n \r\n{THIRDS}".encode())
    result = CliRunner().invoke(main, ["solve", str(path)])
    assert (result.exit_code, result.output.splitlines()) == (0, [ANSWER, ANSWER])


def test_a_bad_line_gets_an_error_and_the_rest_go_on():
    lines = [b"{oops", b"\xff", b"[" * 100_000, b'{"op": "fft"}', THIRDS.encode()]
    result = CliRunner().invoke(main, ["solve", "-"], input=b"\n".join(lines))
    *errors, last = result.output.splitlines()
    assert (result.exit_code, last) == (1, ANSWER)
    assert [line.startswith('{"error":') for line in errors] == [True] * 4


def test_a_network_that_cannot_run_is_no_error():
    problem = '{"op": "network", "input": [4], "layers": ["Linear(5, 1)"]}'
    result = CliRunner().invoke(main, ["solve", "-"], input=problem)
    assert result.exit_code == 0
    assert '"fails_at_layer":1' in result.output


def test_answers_are_utf_8_whatever_the_systems_code_page():
    finished = subprocess.run(
        [sys.executable, "-m", "quizapp", "solve", "--lang", "PL", "-"],
        input=b"{}",
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=False,
    )
    assert "jedną z wartości" in finished.stdout.decode()
