"""What a user sees of a running workflow: finished molecules and jobs, and the first error."""

import json
import logging
import threading
from typing import Any, TextIO

from snakemake_interface_logger_plugins.common import LogEvent

from tadflow.running.layout import PROGRESS

FORMAT = "{bar} {n}/{total} molecules, {elapsed} so far, {remaining} to go{postfix}"
REFRESH_S = 1.0


class Events(logging.Handler):
    """Listens to Snakemake."""

    def __init__(self) -> None:
        super().__init__()
        self.executed = self.jobs_started = False
        self.jobs = ""
        self.errors: list[str] = []

    def emit(self, record: Any) -> None:
        event = getattr(record, "event", None)
        if event == LogEvent.WORKFLOW_STARTED:
            self.executed = True
        elif event == LogEvent.JOB_INFO:
            self.jobs_started = True
        elif event == LogEvent.PROGRESS:
            self.jobs = f"{record.done}/{record.total} jobs"
        elif event == LogEvent.JOB_ERROR:
            logs = ", ".join(map(str, record.log))
            self.errors.append(f"{record.rule_name} failed, or was killed: see {logs}")
        elif record.levelno >= logging.ERROR:
            self.errors.append(" ".join(record.getMessage().split()))


def show_progress(events: Events, console: TextIO, ended: threading.Event) -> None:
    """A bar, once jobs have started with molecules to compute."""
    bar = None
    while not ended.wait(REFRESH_S):
        finished, total = _molecule_counts()
        if total and events.jobs_started and bar is None:
            from tadflow.running.bar import Bar

            bar = Bar(total=total, file=console, bar_format=FORMAT, smoothing=0)
        if bar is not None and (finished, total, events.jobs) != (bar.n, bar.total, bar.postfix):
            bar.n, bar.total = finished, total
            bar.set_postfix_str(events.jobs)
    if bar is not None:
        bar.n, bar.total = _molecule_counts()
        bar.set_postfix_str(events.jobs, refresh=False)
        bar.close()


def _molecule_counts() -> tuple[int, int]:
    counts = [json.loads(path.read_text()) for path in PROGRESS.glob("[!.]*.json")]
    return sum(finished for finished, _ in counts), sum(total for _, total in counts)
