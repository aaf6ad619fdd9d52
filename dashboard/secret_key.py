"""The installation's secret key, made on first use."""

import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

SECRET_KEY_FILE = "secret-key"


def stored_secret_key(data_dir: Path) -> str:
    path = data_dir / SECRET_KEY_FILE
    if not path.exists():
        # Linking a finished file means that processes which start together agree on one key.
        with NamedTemporaryFile("w", dir=data_dir) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text()
