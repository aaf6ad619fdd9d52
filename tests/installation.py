"""A real installation in a temporary folder, started the way a user starts it."""

import os
import re
import signal
import socket
import subprocess
import time
from urllib.error import URLError
from urllib.request import urlopen

from tests.support import TRITWATCH

PASSWORD = "a long test password"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(check, what, timeout_s=120):
    deadline = time.monotonic() + timeout_s
    while not (found := check()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return found


class Installation:
    def __init__(self, folder, command=TRITWATCH, **variables):
        self.folder, self.command, self.port = folder, command, free_port()
        self.data_dir, self.log = folder / "data", folder / "up.log"
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("TRITWATCH_", "DJANGO_"))
        }
        self.env = inherited | {"TRITWATCH_DATA_DIR": str(self.data_dir)} | variables
        self.process = None

    def start(self, *options):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, "up", "--port", str(self.port), *options],
                env=self.env,
                cwd=self.folder,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        wait_until(self._is_up, "the server")
        return self

    def _is_up(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return urlopen(f"{self.url}/healthz", timeout=10).status == 200
        except (URLError, OSError):
            return False

    def stop(self):
        """Ctrl-C, which a terminal sends to the whole process group."""
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGINT)
            self.process.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def first_account_url(self):
        pattern = r"http://\S+/accounts/first/\S+"
        return wait_until(lambda: re.search(pattern, self.log.read_text()), "the link")[0]

    def run(self, *arguments, check=True, **variables):
        result = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.env | variables,
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert not (check and result.returncode), result.stderr
        return result

    def shell(self, code):
        """Runs Python against the installation's data, with every model imported."""
        return self.run("shell", "-v", "0", "-c", code).stdout

    def add_accounts(self, *names):
        self.shell(f"for name in {names}: User.objects.create_user(name, password={PASSWORD!r})")
