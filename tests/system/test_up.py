"""Starting: refusals, upgrades, and an installation made from the wheel."""

import json
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import sysconfig
import venv
from contextlib import closing

import requests

from tests.installation import Installation
from tests.support import ROOT
from tests.system.work import Work


def test_first_start(fresh):
    fresh.start()
    assert requests.get(fresh.first_account_url).status_code == 200
    refused = requests.get(fresh.url, headers={"Host": "other.example"})
    assert refused.status_code == 400
    assert "TRITWATCH_ALLOWED_HOSTS" in refused.text
    assert "already running" in fresh.refusal("up", "--port", 0)
    assert "TRITWATCH_REDIS_URL" in fresh.refusal("worker")
    assert not list(fresh.data_dir.glob("before-upgrade-*"))


def test_a_busy_port_is_named(fresh):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert f"Cannot listen on port {port}" in fresh.refusal("up", "--port", port)


def test_the_database_is_copied_before_it_is_migrated(fresh):
    fresh.run("migrate", "auth")
    fresh.start()
    [copy] = fresh.data_dir.glob("before-upgrade-*.sqlite3")
    with closing(sqlite3.connect(copy)) as old:
        apps = {app for (app,) in old.execute("SELECT app FROM django_migrations")}
    assert apps == {"auth", "contenttypes"}
    assert str(copy) in fresh.log.read_text()


def test_data_from_a_newer_version_is_refused(fresh):
    fresh.run("migrate")
    with closing(fresh.connect()) as database, database:
        database.execute(
            "INSERT INTO django_migrations VALUES (NULL, 'jobs', '0099_new', '2100-01-01')"
        )
    assert "newer Tritwatch" in fresh.refusal("up", "--port", 0)
    assert "newer Tritwatch" in fresh.refusal("migrate")


def test_the_wheel_works_outside_the_checkout(tmp_path, clips):
    # The new environment borrows this one's dependencies, so nothing is downloaded.
    venv.create(tmp_path / "env")
    [packages] = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    install = "-m", "pip", "install", "--no-index", "--no-deps", "--ignore-installed", wheel
    subprocess.run([tmp_path / "env/bin/python", *install], check=True, capture_output=True)

    with Installation(tmp_path, [tmp_path / "env/bin/tritwatch"], PYTHONPATH="") as site:
        assert site.shell("import dashboard; print(dashboard.__file__)").startswith(str(packages))
        site.start().add_accounts("owner")
        work = Work(site).marked()
        work.assert_ends_well()
        page = work.owner.get(work.project).text
        for address in set(re.findall(r'"(/static/[^"#]+\.\w+)', page)):
            assert work.owner.get(address).content

        (tmp_path / "videos").mkdir()
        shutil.copy(clips["scatter"], tmp_path / "videos")
        (tmp_path / "labels.csv").write_text("video,frame\nscatter.mp4,96\n")
        scored = site.run("evaluate", "videos", "--labels", "labels.csv", "--json")
        assert json.loads(scored.stdout)["videos"][0]["onsets_s"] == [16]
