"""The limits on every call that leaves the server."""

import socket
import threading
import time
from contextlib import contextmanager, suppress

import pytest

from quizapp.lti import calls
from quizapp.lti.addresses import origin_of
from quizapp.text import Refusal, translator


@contextmanager
def endless_server(opening, repeated, pause):
    """Yields its address, and checks that the caller hangs up."""

    def serve():
        with suppress(OSError), listener.accept()[0] as connection:
            connection.sendall(opening)
            while True:
                connection.sendall(repeated)
                time.sleep(pause)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=serve, daemon=True)).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.join(30)
        assert not thread.is_alive()


@pytest.mark.parametrize(
    ("opening", "repeated", "pause", "seconds", "cause"),
    [
        (b"HTTP/1.1 200 OK\r\n\r\n", b"x" * 100_000, 0, 30, "too large"),
        (b"HTTP/1.1 200 OK\r\n\r\n", b"x", 0.02, 1, "in time"),
        (b"HTTP/1.1 200 OK\r\nX: ", b"x", 0.02, 1, "in time"),
        (b"no HTTP\r\n\r\n", b"x", 0.02, 30, "could not be reached"),
    ],
    ids=["flood", "trickling body", "trickling header", "garbage"],
)
def test_an_endless_answer_is_cut_off(opening, repeated, pause, seconds, cause):
    with (
        endless_server(opening, repeated, pause) as url,
        pytest.raises(calls.Unavailable) as caught,
    ):
        calls.call(url, {}, seconds=seconds)
    assert cause in translator("en")(caught.value.message)


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("https://LMS.example.edu:443/moodle?x=1", "https://lms.example.edu"),
        ("https://lms.example.edu:8443", "https://lms.example.edu:8443"),
        ("http://localhost:8080/", "http://localhost:8080"),
        ("http://[::1]/", "http://[::1]"),
    ],
)
def test_origins(url, origin):
    assert origin_of(url) == origin


@pytest.mark.parametrize(
    "url",
    [
        "http://lms.example.edu",
        "http://localhost.example.edu",
        "http://127.0.0.1.example.edu",
        "http://localhost@example.edu",
        "https://lms.example.edu\\@other.example",
        "https://lms.example.edu; script-src *",
        "https://*.example.edu",
        "https://lms.example.edu:99999",
        "https://lms.example.edu/\r\n",
        "lms.example.edu",
    ],
)
def test_other_addresses_are_refused(url):
    with pytest.raises(Refusal):
        origin_of(url)
