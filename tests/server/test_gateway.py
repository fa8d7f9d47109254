import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from flask import Flask, Response, request
from granian.rsgi import RSGIProtocolClosed

from quizapp.web.serving import gateway


def run(coroutine):
    """In a thread, since Playwright keeps its own event loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, coroutine).result()


echo = Flask(__name__)
echo.config["MAX_CONTENT_LENGTH"] = 50


@echo.post("/<name>")
def describe(name):
    return f"{name} {request.remote_addr} {request.headers.get('X-A')} {request.get_data()!r}"


def scope_of(method, path, headers):
    addresses = {"client": "[::1]:5", "server": "[::1]:80", "scheme": "http"}
    return SimpleNamespace(method=method, path=path, query_string="", headers=headers, **addresses)


def protocol_with(chunks, replies, stall=False):
    unread = list(chunks)

    async def read():
        if not unread:
            await asyncio.Event().wait()
        await asyncio.sleep(0.001)
        return unread.pop(0), not (unread or stall)

    reader = SimpleNamespace(read=read)
    return SimpleNamespace(reader=lambda: reader, write_bytes=lambda *reply: replies.append(reply))


def send(headers, *chunks, stall=False):
    replies = []
    protocol = protocol_with(chunks, replies, stall)
    run(gateway.Gateway(echo).__rsgi__(scope_of("POST", "/żółw", headers), protocol))
    ((status, _, body),) = replies
    return status, body.decode()


def test_the_app_gets_the_whole_request():
    headers = {"transfer-encoding": "chunked", "x-a": "proxy", "x_a": "client"}
    assert send(headers, b"ab", b"c") == (200, "żółw ::1 proxy b'abc'")


@pytest.mark.parametrize("headers", [{"content-length": "3"}, {"transfer-encoding": "chunked"}])
def test_a_stalled_body_is_given_up(monkeypatch, headers):
    monkeypatch.setattr(gateway, "PATIENCE_SECONDS", 0.03)
    monkeypatch.setattr(gateway, "TICK_SECONDS", 0.01)
    assert send(headers, b"ab", stall=True)[0] == 408


def test_a_body_is_not_given_up_because_an_answer_held_the_loop_up(monkeypatch):
    monkeypatch.setattr(gateway, "PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr(gateway, "TICK_SECONDS", 0.01)
    app, replies = Flask(__name__), []
    app.add_url_rule("/tasks/a", "task", lambda: time.sleep(0.2) or "stored")
    app.add_url_rule("/form", "form", lambda: request.get_data(), methods=["POST"])

    async def send_both():
        served, protocol = gateway.Gateway(app).__rsgi__, protocol_with([b"a", b"b"], replies)
        form = served(scope_of("POST", "/form", {"content-length": "2"}), protocol)
        await asyncio.gather(form, served(scope_of("GET", "/tasks/a", {}), protocol))

    run(send_both())
    assert [(status, body) for status, _, body in replies] == [(200, b"stored"), (200, b"ab")]


@pytest.mark.parametrize("headers", [{"content-length": "200"}, {"transfer-encoding": "chunked"}])
def test_an_oversized_body_is_refused_without_waiting_for_its_end(monkeypatch, headers):
    monkeypatch.setattr(gateway, "LARGEST_BODY", 100)
    assert send(headers, b"x" * 101, stall=True)[0] == 413


def test_a_worker_full_of_uploads_still_takes_answers(monkeypatch):
    monkeypatch.setattr(gateway, "ALL_BODIES", 0)
    assert send({"content-length": "3"}, b"abc")[0] == 200
    assert send({"content-length": "20000"}, b"x" * 20000)[0] == 503


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_task_is_served_while_reports_hold_all_other_threads(is_remote):
    app, task_served, replies = Flask(__name__), threading.Event(), []
    app.add_url_rule("/report", "report", lambda: f"waited: {task_served.wait(10)}")
    app.add_url_rule("/tasks/a", "task", lambda: task_served.set() or "task")

    async def send_all():
        served = gateway.Gateway(app, has_remote_database=is_remote).__rsgi__
        protocol = SimpleNamespace(write_bytes=lambda *reply: replies.append(reply[2]))
        paths = [*["/report"] * gateway.THREADS, "/tasks/a"]
        await asyncio.gather(*(served(scope_of("GET", path, {}), protocol) for path in paths))

    run(send_all())
    assert sorted(replies) == [b"task", *[b"waited: True"] * gateway.THREADS]


@pytest.mark.parametrize(("size", "is_on_the_loop"), [(100, True), (gateway.SMALL_BODY + 1, False)])
def test_only_a_small_answer_may_hold_the_loop_up(size, is_on_the_loop):
    app, threads = Flask(__name__), []
    app.before_request(lambda: threads.append(threading.current_thread()))

    async def send_one():
        threads.append(threading.current_thread())
        scope = scope_of("POST", "/tasks/a", {"content-length": str(size)})
        await gateway.Gateway(app).__rsgi__(scope, protocol_with([b"x" * size], []))

    run(send_one())
    assert (threads[0] is threads[1]) == is_on_the_loop


@pytest.mark.parametrize(("taken", "expected"), [(9, "rwrwrwc"), (1, "rwrc")])
def test_a_download_is_read_only_as_fast_as_it_is_taken(taken, expected):
    events = []

    def chunks():
        for _ in range(3):
            events.append("r")
            yield b"x" * gateway.PIECE

    async def write_bytes(piece):
        if events.count("w") == taken:
            raise RSGIProtocolClosed
        events.append("w")

    download = Response(chunks())
    download.call_on_close(lambda: events.append("c"))
    protocol = SimpleNamespace(writer=lambda *_: SimpleNamespace(write_bytes=write_bytes))
    run(gateway.Gateway(download).__rsgi__(scope_of("GET", "/", {}), protocol))
    assert "".join(events) == expected
