"""Where templates and static files are, in a checkout and in an installed wheel."""

import hashlib
from pathlib import Path

_PACKAGE_DIR = Path(__file__).resolve().parent

# A third of the size of Plotly's full build, and it has every kind of chart that we draw.
PLOTLY = "vendor/plotly-cartesian-4.1.1/plotly-cartesian.min.js"
ICONS = "vendor/lucide-1.94.0/icons.svg"


def asset_dir(name: str) -> Path:
    in_wheel = _PACKAGE_DIR / name
    return in_wheel if in_wheel.is_dir() else _PACKAGE_DIR.parent / name


def static_fingerprint() -> str:
    digest = hashlib.sha256()
    for path in sorted(asset_dir("static").rglob("*")):
        if path.is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
