"""Where templates and static files are, in a checkout and in an installed wheel."""

import hashlib
from importlib.metadata import distribution
from pathlib import Path

_PACKAGE_DIR = Path(__file__).resolve().parent
_PLOTLY = distribution("plotly")
PLOTLY_DIR = Path(str(_PLOTLY.locate_file("plotly/package_data")))


def asset_dir(name: str) -> Path:
    in_wheel = _PACKAGE_DIR / name
    return in_wheel if in_wheel.is_dir() else _PACKAGE_DIR.parent / name


def static_fingerprint() -> str:
    digest = hashlib.sha256(_PLOTLY.version.encode())
    for path in sorted(asset_dir("static").rglob("*")):
        if path.is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
