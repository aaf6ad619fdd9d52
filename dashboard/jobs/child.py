"""Starting our own child processes. Each ends when the pipe from its parent closes."""

import os
import signal
import subprocess
import sys
from importlib import import_module
from pathlib import Path


def start_child(module: str, *arguments: str, stdout: int | None = None) -> subprocess.Popen[str]:
    """Runs `module.main(*arguments)` in a fresh interpreter: forking after OpenCV can hang."""
    from django.conf import settings

    return subprocess.Popen(
        [sys.executable, "-m", __name__, module, *arguments],
        cwd=Path(__file__).parents[2],
        # Jobs bring their own threads; a pool of BLAS threads in each process would only spin.
        env=os.environ
        | {"TRITWATCH_DATA_DIR": str(settings.DATA_DIR), "OPENBLAS_NUM_THREADS": "1"},
        stdin=subprocess.PIPE,
        stdout=stdout,
        text=True,
    )


if __name__ == "__main__":
    # Ctrl-C reaches the whole process group, and the launcher stops its children in order.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # On Windows, a thread that waits on the standard input can block the loading of libraries.
    sys.stdin = os.fdopen(os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    import_module("django").setup()
    import_module(sys.argv[1]).main(*sys.argv[2:])
