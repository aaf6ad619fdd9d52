import socket
from argparse import ArgumentParser
from contextlib import nullcontext, suppress
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from dashboard.accounts.first_account import first_account_path
from dashboard.jobs.launcher import resume_interrupted_jobs, workers
from dashboard.upkeep.serving import listen, sole_use_of_data, stop_on_signals, web_server
from dashboard.upkeep.upgrade import upgrade
from dashboard.videos.models import Video
from dashboard.videos.processing import count_what_is_missing


class Command(BaseCommand):
    help = "Migrates, then runs the web server and a Celery worker until stopped."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--demo", action="store_true", help="add a project of simulated clips")
        parser.add_argument("--no-worker", action="store_true", help="run the web server alone")

    def handle(self, *, host: str, port: int, demo: bool, no_worker: bool, **_: Any) -> None:
        stop_on_signals()
        with suppress(KeyboardInterrupt), sole_use_of_data(), listen(host, port) as listener:
            upgrade()
            if not settings.REDIS_URL:
                resume_interrupted_jobs()
            count_what_is_missing(Video.objects.filter(project__binned_at=None))
            if demo:
                from dashboard.demo import ensure_demo

                ensure_demo()
            server = web_server(listener)
            with nullcontext() if no_worker else workers():
                _open_to_visitors(listener)
                server.run()


def _open_to_visitors(listener: socket.socket) -> None:
    host, port = listener.getsockname()[:2]
    address = ip_address(host)
    name = "localhost" if address.is_unspecified else f"[{host}]" if address.version == 6 else host
    url = settings.PUBLIC_URL or f"http://{name}:{port}"
    settings.ALLOWED_HOSTS.append(name)
    lines = [f"Tritwatch is running at {url}", f"Its data is in {settings.DATA_DIR}"]
    if not (address.is_loopback or settings.NAMED_HOSTS):
        settings.ALLOWED_HOSTS.append("*")
        lines.append(
            "Other computers can reach it, unencrypted. For HTTPS, see docs/deployment.md."
        )
    if path := first_account_path():
        lines += ["", "Make the first account at this link, which works once:", f"  {url}{path}"]
    print(*lines, "", "Press Ctrl-C to stop.", sep="\n", flush=True)
