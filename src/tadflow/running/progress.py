"""A progress bar in molecules, read off the jobs' logs and receipts."""

from pathlib import Path

from tqdm import tqdm

from tadflow.config import Settings
from tadflow.running.plan import batch_file, plan_for, read_batch, receipt
from tadflow.running.stages import PREDICTION, expected_seconds

FORMAT = "{desc:10} {bar} {n:.1f}/{total} molecules, {elapsed} so far, {remaining} to go"


class Progress:
    """Each stage counts for its share of a molecule's expected time."""

    def __init__(
        self, molecules: Path | None, settings: Settings, workdir: Path, hidden: bool
    ) -> None:
        batches = plan_for(molecules, settings, workdir).batches if molecules else []
        sizes = {batch: len(read_batch(batch_file(batch, workdir))) for batch in batches}
        costs = {stage: expected_seconds(stage, settings, 100) for stage in PREDICTION}
        self._jobs = [
            (
                stage,
                size,
                cost / sum(costs.values()),
                workdir / receipt(stage, settings, batch),
                workdir / "logs" / stage / f"{batch}.log",
            )
            for stage, cost in costs.items()
            for batch, size in sizes.items()
        ]
        for *_, done, log in self._jobs:
            if not done.exists():
                log.unlink(missing_ok=True)  # of an earlier run
        total = sum(sizes.values())
        self._bar = tqdm(total=total, bar_format=FORMAT, disable=hidden or not total, smoothing=0)

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()

    def update(self) -> None:
        if self._bar.disable:
            return
        finished = 0.0
        for stage, size, share, done, log in self._jobs:
            if done.exists():
                finished += share * size
            elif log.exists():
                finished += share * min(size, log.read_bytes().count(b"\t") // 2)
                self._bar.set_description_str(stage, refresh=False)
        if finished != self._bar.n:
            self._bar.n = min(finished, self._bar.total)
            self._bar.refresh()
