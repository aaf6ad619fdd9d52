"""What only the team server has: Redis, PostgreSQL, several workers and a proxy in front."""

import signal
import subprocess
import sys
import time

import pytest
import requests

from dashboard.jobs.lane import CHECK_EVERY_S
from tests.installation import wait_until
from tests.system.work import RUNNER, Work, has_ended
from tests.team_server import SERVICES

pytestmark = pytest.mark.parametrize("site", ["team"], indirect=True)


def test_a_runner_that_is_slow_to_send_the_next_job_is_kept(site, work):
    """Starting another costs more than a short clip does, and the new one would be slow too."""
    site.shell(f"Video.objects.filter(pk={work.video_id}).update(duration_s=None)")
    work.set_trap()
    work.act("retry")
    work.held()
    runners = site.processes(RUNNER)
    site.redis.process.send_signal(signal.SIGSTOP)
    try:
        work.let_go()
        wait_until(lambda: work.job.kind == "analyse", "the ingest to end")
        time.sleep(4 * CHECK_EVERY_S)
    finally:
        site.redis.process.send_signal(signal.SIGCONT)
    work.assert_ends_well()
    assert not any(map(has_ended, runners))


def test_an_upload_while_redis_is_stopped_is_worked_on_once_it_is_back(site, work):
    work.hang()
    site.redis.stop()
    try:
        work.let_go()
        work.assert_ends_well()
        second = Work(site)
        assert second.job.state == "queued"
    finally:
        site.redis.start()
    second.marked().assert_ends_well()


def test_messages_that_a_flush_removed_are_sent_again(site, work):
    site.stop()
    site.start(workers=0)
    work.count_again()
    assert site.redis.client.llen("long") == 1
    assert "No worker" in work.owner.get(work.project).text
    assert site.run("worker", "--check", check=False).returncode == 1
    site.redis.client.flushall()
    site.add_worker()
    work.assert_ends_well()


def test_a_flush_under_a_running_worker_stops_nothing(site, work):
    work.hang()
    site.redis.client.flushall()
    work.let_go()
    work.assert_ends_well()
    Work(site).marked().assert_ends_well()


def test_a_message_delivered_twice_to_two_workers_runs_once(site, work):
    site.add_worker()
    wait_until(lambda: len(site.rows("SELECT name FROM jobs_worker")) == 4, "the second worker")
    send_again = "from dashboard.jobs.queue import send\nfor _ in 'abcd': send(Job.objects.last())"
    work.hang()
    site.shell(send_again)
    work.let_go()
    work.assert_ends_well()
    ended = work.job
    site.shell(send_again)
    Work(site).marked()
    assert work.job == ended
    assert ended.attempt == 1


@pytest.mark.parametrize("job_ends", ["while it is away", "after it is back"])
def test_postgresql_restarts_in_the_middle_of_a_job(site, work, job_ends):
    work.hang()
    site.postgres.stop()
    try:
        assert requests.get(f"{site.url}/healthz").status_code == 503
        if job_ends == "while it is away":
            work.let_go()
            work.assert_nothing_temporary_is_left()
    finally:
        site.postgres.start()
    work.let_go()
    work.assert_ends_well()


def test_the_health_checks_pass(site):
    _, _, *script = SERVICES["web"]["healthcheck"]["test"]
    subprocess.run([sys.executable, *map(site.here, script)], check=True)
    _, _, *check = SERVICES["worker"]["healthcheck"]["test"]
    wait_until(lambda: site.run(*check, check=False).returncode == 0, "the worker's check")


def test_only_the_web_server_is_published_and_only_on_loopback(site):
    published = {name: each["ports"] for name, each in SERVICES.items() if "ports" in each}
    assert published == {"web": ["127.0.0.1:8000:8000"]}
    assert len(site.postgres.password) == 64


def test_behind_an_https_proxy(site):
    site.stop()
    plain_url, site.env["TRITWATCH_URL"] = site.env["TRITWATCH_URL"], "https://tritwatch.example"
    try:
        assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout
        site.start(workers=0)
        page = f"{site.url}/accounts/login/"
        proxy = {"Host": "tritwatch.example", "X-Forwarded-Proto": "https"}
        reply = requests.get(page, headers=proxy, allow_redirects=False)
        assert reply.status_code == 200
        assert "Secure" in reply.headers["Set-Cookie"]
        assert "max-age" in reply.headers["Strict-Transport-Security"]
        unencrypted = requests.get(page, allow_redirects=False)
        assert unencrypted.headers["Location"] == "https://tritwatch.example/accounts/login/"
        other_host = proxy | {"Host": "other.example"}
        assert requests.get(page, headers=other_host, allow_redirects=False).status_code == 400
    finally:
        site.stop()
        site.env["TRITWATCH_URL"] = plain_url
        site.start()
