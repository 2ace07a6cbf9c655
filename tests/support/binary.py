"""Where the repository and the binary under test are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def binary_path() -> Path:
    return Path(os.environ.get("KVERDICT_BINARY", ROOT / "build" / "kverdict"))
