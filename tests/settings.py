"""The real settings, on a throwaway data folder and with quick password hashing.

With TRITWATCH_TEST_DATABASE=postgresql, the tests start a PostgreSQL server and use that.
"""

import atexit
import os
from contextlib import ExitStack
from tempfile import TemporaryDirectory

# Whoever runs the tests may have a real installation's variables set.
for _name in list(os.environ):
    if _name.startswith("TRITWATCH_") and not _name.startswith("TRITWATCH_TEST_"):
        del os.environ[_name]

_made = ExitStack()
atexit.register(_made.close)
os.environ["TRITWATCH_DATA_DIR"] = _made.enter_context(
    TemporaryDirectory(prefix="tritwatch-tests-")
)
if os.environ.get("TRITWATCH_TEST_DATABASE") == "postgresql":
    from tests.servers import Postgres

    os.environ["TRITWATCH_DATABASE_URL"] = _made.enter_context(Postgres()).url()

from dashboard.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
