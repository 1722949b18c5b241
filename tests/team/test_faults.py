"""After each fault the user is told, can try again, and finds their finished work whole."""

import shutil
import socket
import subprocess
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driver import User
from tests.servers import Server, until
from tests.team.client import Client, RefusedError
from tests.team.recovery import SILENT_SECONDS, Veteran, busiest, midway


@contextmanager
def small_disk(folder):
    folder.mkdir()
    mounted = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=30m", "tmpfs", folder], capture_output=True)
    try:
        yield
    finally:
        if mounted.returncode == 0:
            subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("faults"), silent_seconds=SILENT_SECONDS, max_jobs=1)
    with small_disk(server.data), server:
        yield server


@pytest.fixture
def user(server, content):
    user = Veteran(server.address, content)
    yield user
    user.check_recovery()


def test_a_killed_job_is_reported_and_the_next_in_the_queue_runs(server, user, content):
    job, other = midway(user), Client(server.address)
    waiting = other.upload(content)
    assert other.job(waiting)["position"] == 1
    busiest(server).kill()
    assert "stopped unexpectedly" in user.ended(job)["message"]
    other.done(waiting)
    user.check_retry(job)


def test_a_job_outlives_the_web_workers(server, user):
    job, master = midway(user), psutil.Process(server.process.pid)
    for worker in master.children():
        worker.kill()
    until(server.is_ready)
    reached = user.job(job)["progress"]
    until(lambda: user.job(job)["progress"] > reached)
    user.post(f"/api/jobs/{job}/cancel")


def test_the_whole_server_is_killed_while_a_page_waits_in_the_queue(browser, server, user, applications):
    person = User(browser, server.address)
    person.open()
    person.upload(applications)
    person.go("Train")
    job = midway(user)
    person.press("Train")
    expect(person.page.locator("#job-text")).to_contain_text("number 1 in the queue")
    server.kill()
    expect(person.page.get_by_role("alert")).to_have_text("The server does not answer.")
    server.start()
    person.wait_for_map()
    person.context.close()
    assert "stopped unexpectedly" in user.ended(job)["message"]
    user.check_retry(job)


def test_sigterm_stops_the_server_and_its_jobs_cleanly(server, user):
    job, started = midway(user), psutil.Process(server.process.pid).children(recursive=True)
    server.process.terminate()
    assert server.process.wait(60) == 0
    until(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in started))
    assert "Traceback" not in server.log.read_text()
    server.start()
    assert "server was stopped" in user.ended(job)["message"]


def test_a_cut_upload_leaves_nothing(server, user):
    (cookie,), uploads = user.session.cookies, server.data / "uploads"
    before = set(uploads.iterdir())
    with socket.create_connection(("127.0.0.1", server.port)) as line:
        head = f"POST /api/upload HTTP/1.1\r\nHost: x\r\nCookie: {cookie.name}={cookie.value}\r\n"
        line.sendall(f"{head}Content-Length: 9000000\r\n\r\n".encode() + b"1,2\n" * 500_000)
        until(lambda: set(uploads.iterdir()) != before)
        line.shutdown(socket.SHUT_WR)
        assert b"The upload was cut short" in line.makefile("rb").read()
    assert (set(uploads.iterdir()), user.post("/api/jobs")) == (before, [])


@pytest.mark.parametrize("left", [0, 150_000])
def test_a_full_disk(server, user, content, left):
    if not server.data.is_mount():
        pytest.skip("filling a disk needs a small one, and only root can mount that")
    filler = server.data / "filler"
    filler.write_bytes(bytes(shutil.disk_usage(server.data).free - left))
    try:
        with pytest.raises(RefusedError, match="disk is full"):
            user.upload(content * 20)
        with pytest.raises(RefusedError, match="disk is full"):
            raise RefusedError(user.ended(user.train(user.table, rows=100, cols=100, epochs=1))["message"])
        assert user.rows(user.run).equals(user.finished)
        assert user.draw(user.run, "column:Age")
    finally:
        filler.unlink()
    assert not list(server.data.glob("*/.*.part"))
