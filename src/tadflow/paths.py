"""Where the package keeps what is not Python, and how it writes files."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tadflow.errors import TadflowError

PACKAGE = Path(__file__).parent
SHIPPED = PACKAGE / "shipped"
# A wheel carries the workflow inside the package; a checkout has it at the top.
WORKFLOW = PACKAGE / "bundled" if (PACKAGE / "bundled").exists() else PACKAGE.parents[1]
EXAMPLE_MOLECULES = WORKFLOW / "config" / "molecules.csv"


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A name to write to, which becomes `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def protect_inputs(output: Path, *inputs: Path) -> None:
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise TadflowError(f"{output} is the input file: name another one for the output")


def write_text(path: Path, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8")
