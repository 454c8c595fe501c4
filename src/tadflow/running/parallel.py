"""The one way to use several cores."""

import multiprocessing
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from threadpoolctl import threadpool_limits

from tadflow.chemistry.isolation import die_with_parent
from tadflow.errors import MachineError, TadflowError

_function: Callable[[Any], Any]  # a worker's


def parallel_map[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], cores: int
) -> Iterator[Result]:
    """`map` over forked workers, which end with this process however it ends.

    Only items and results are pickled, so `function` may be a closure that holds large data.
    """
    if cores < 1:
        raise TadflowError(f"cannot work on {cores} cores: give 1 or more")
    items = list(items)
    workers = min(cores, len(items))
    # Our matrices are too small for BLAS threads, which would only fight the other workers.
    with threadpool_limits(1):
        if workers <= 1:
            yield from map(function, items)
            return
        # Spawned workers would run the calling script again, and it may have no main guard.
        fork = multiprocessing.get_context("fork")
        pool = ProcessPoolExecutor(workers, fork, _start_worker, (function,))
        try:
            yield from pool.map(_call, items)
        except BrokenProcessPool:
            raise MachineError("a worker process died, perhaps for lack of memory") from None
        finally:
            pool.shutdown(cancel_futures=True)


def _start_worker(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    die_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # on Ctrl-C only the parent has something to say


def _call(item: Any) -> Any:
    return _function(item)
