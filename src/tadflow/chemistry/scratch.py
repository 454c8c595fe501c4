"""Scratch folders that do not outlive their owner, even one that was killed."""

import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = "tadflow-scratch-"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Raises BlockingIOError if another process holds the folder. A lock ends with its process."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=PREFIX) as name, locked(Path(name)):
        yield Path(name)


def sweep() -> None:
    """Remove what killed runs left behind."""
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError):
            # A folder just made may not be locked yet.
            if time.time() - folder.stat().st_mtime > 1:
                with locked(folder):
                    shutil.rmtree(folder)
