"""The real settings, on a throwaway data folder and with quick password hashing."""

import os
from tempfile import TemporaryDirectory

_data_dir = TemporaryDirectory(prefix="tritwatch-tests-")
os.environ["TRITWATCH_DATA_DIR"] = _data_dir.name

from dashboard.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
