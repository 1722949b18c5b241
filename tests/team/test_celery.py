"""The app on Celery, Redis and PostgreSQL."""

import signal

import psycopg
import pytest
import redis
from playwright.sync_api import expect

from tests.browser import test_main_job as main_job
from tests.browser.driver import User
from tests.servers import until
from tests.services import team
from tests.team.client import RefusedError
from tests.team.crowd import crowd
from tests.team.recovery import SILENT_SECONDS, Veteran, busiest, midway


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with team(tmp_path_factory.mktemp("team"), silent_seconds=SILENT_SECONDS) as stack:
        yield stack


@pytest.fixture
def user(stack, content):
    user = Veteran(stack.web.address, content)
    yield user
    user.check_recovery()


def delete_table(user):
    user.call(
        {'{"delete":["ALL"],"id":["ALL"]}.submit_n_clicks': [({"delete": "table", "id": user.table}, 1)]}
    )


def test_the_main_job_in_a_browser(browser, stack, applications):
    user = User(browser, stack.web.address)
    user.open()
    main_job.test_from_a_file_to_the_list_of_unusual_rows(user, (applications, "Application"))
    user.context.close()
    assert user.faults == []
    assert "succeeded" in stack.celery.log.read_text()
    assert redis.from_url(stack.web.env["SOM_REDIS_URL"]).keys("som-view:*")
    with psycopg.connect(stack.web.env["SOM_DATABASE_URL"]) as catalogue:
        assert catalogue.execute("select count(*) from runs").fetchone()[0]
    assert not {"catalogue.db", "cache", "callbacks"} & {path.name for path in stack.web.data.iterdir()}


def test_several_users_at_once(stack):
    visits = crowd(stack.web.address, users=5, jobs_each=2)
    assert [(visit.jobs, visit.wrong_results()) for visit in visits] == [(["done", "done"], 0)] * 5


def test_any_name_is_stored_and_deleting_empties_the_cache(stack, content):
    user, cache = Veteran(stack.web.address, content), redis.from_url(stack.web.env["SOM_REDIS_URL"])
    user.call({'{"run-name":["ALL"]}.value': [({"run-name": user.run}, "a\0é\ud800")]})
    assert "a?é?" in user.page("/runs")
    user.draw(user.run)
    assert cache.keys("som-view:*")
    delete_table(user)
    assert not cache.keys("som-view:*")


def test_a_killed_job(stack, user):
    job = midway(user)
    busiest(stack.celery).kill()
    assert "stopped unexpectedly" in user.ended(job)["message"]
    user.check_retry(job)


def test_a_killed_worker(stack, user):
    job = midway(user)
    stack.celery.kill()
    unanswered = user.train(user.table)
    assert "stopped unexpectedly" in user.ended(job)["message"]
    assert "No worker took up the job" in user.ended(unanswered)["message"]
    stack.celery.start()
    user.done(user.retry(unanswered))


def test_redis_stops_and_the_page_offers_to_try_again(browser, stack, user, applications):
    person = User(browser, stack.web.address)
    person.open()
    person.upload(applications)
    person.go("Train")
    running = midway(user)
    stack.redis.kill()

    person.press("Train")
    expect(person.page.get_by_role("alert")).to_contain_text("cannot reach its Redis")
    assert user.draw(user.run, "column:Age")
    with pytest.raises(RefusedError, match="cannot reach its Redis"):
        delete_table(user)
    assert user.job(running)["status"] == "running"
    user.post(f"/api/jobs/{running}/cancel")

    before = stack.celery.log.read_text().count("Connected to")
    stack.redis.start()
    until(lambda: stack.celery.log.read_text().count("Connected to") > before)
    person.press("Try again")
    person.wait_for_map()
    person.context.close()


def test_the_signal_that_compose_sends_stops_a_worker_cleanly(stack, content):
    job = midway(user := Veteran(stack.web.address, content))
    stack.celery.process.send_signal(signal.SIGQUIT)
    stack.celery.process.wait(60)
    assert "server was stopped" in user.ended(job)["message"]
