"""Saving that survives a crash."""

import os
import tempfile
from pathlib import Path


def save_atomically(path: Path, data: bytes) -> None:
    """Replace `path` whole or not at all. Only the owner may read the new file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
