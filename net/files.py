"""Saving that survives a crash."""

import contextlib
import os
import tempfile
from pathlib import Path


def save_atomically(path: Path, data: bytes, overwrite: bool = True) -> None:
    """Write `path` whole or not at all. Only the owner may read the new file.

    Without `overwrite`, a file that another process has made in the meantime is left as it is.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if overwrite:
            draft.replace(path)
        else:
            with contextlib.suppress(FileExistsError):
                path.hardlink_to(draft)
    finally:
        draft.unlink(missing_ok=True)
