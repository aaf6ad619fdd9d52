"""The web server."""

import gc
import logging
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from filelock import FileLock, Timeout
from waitress.server import create_server

from analysis.errors import InputError

THREADS = 8
# The server stores a whole request before anyone is known to be signed in.
MAX_REQUEST_BYTES = 1024**3


@contextmanager
def sole_use_of_data() -> Iterator[None]:
    lock = FileLock(settings.DATA_DIR / "server.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"Tritwatch is already running on {settings.DATA_DIR}.") from None
    try:
        yield
    finally:
        lock.release()


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0].rstrip(".")
        raise InputError(
            f"Cannot listen on port {port} of {host}: {cause}. Choose another --port or --host."
        ) from None


def web_server(listener: socket.socket) -> Any:
    # Waitress warns whenever a request has to wait for a thread, which a page's files often do.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # A thread gives up the interpreter at each query. With the default of 5 ms to get it back,
    # a transaction would take many times longer whenever another thread is rendering a page.
    sys.setswitchinterval(0.0005)
    proxy: dict[str, Any] = {
        "trusted_proxy": settings.TRUSTED_PROXY,
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }
    application = get_wsgi_application()
    # With every view imported and then set aside, the collector's pauses in requests are short.
    import_module(settings.ROOT_URLCONF)
    gc.freeze()
    # A large project's page makes many objects, and frees them without the collector's help.
    gc.set_threshold(20_000)
    return create_server(
        application,
        sockets=[listener],
        threads=THREADS,
        connection_limit=400,
        asyncore_use_poll=True,
        # The default of 8 kB would make the server the slowest part of an upload.
        recv_bytes=256 * 1024,
        max_request_body_size=MAX_REQUEST_BYTES,
        **(proxy if settings.TRUSTED_PROXY else {}),
    )


def stop_on_signals() -> None:
    """SIGTERM acts as Ctrl-C, which is set too because a shell's `&` turns it off."""
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, signal.default_int_handler)
