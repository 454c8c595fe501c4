"""What every workflow script does first."""

import gc
import logging
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tadflow.chemistry.isolation import die_with_parent
from tadflow.config import Settings, validated
from tadflow.errors import MachineError, TadflowError


@contextmanager
def running(config: Mapping[str, Any], log: str) -> Iterator[Settings]:
    """Send all output, native libraries' too, to the job's log; report users' errors in a line."""
    die_with_parent()
    console = os.dup(2)
    with Path(log).open("w") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tadflow").setLevel(logging.INFO)
    try:
        yield validated(config)
        gc.freeze()  # spares the exit a last collection, which takes a second after TensorFlow
    except (TadflowError, MachineError, OSError) as error:
        os.write(console, f"tadflow: {error}\n".encode())
        sys.exit(f"tadflow: {error}")
