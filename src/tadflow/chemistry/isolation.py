"""Run a calculation in a fork, so that a crash or hang in native code costs one molecule."""

import ctypes
import multiprocessing
import os
import resource
import signal
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import TypeVar

from tadflow.errors import CalculationError, MachineError

Result = TypeVar("Result")

CRASHES = {signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGFPE, signal.SIGILL}
PR_SET_PDEATHSIG = 1


def run_isolated(job: Callable[[], Result], time_limit_s: float | None = None) -> Result:
    """The job's result or exception. A fork costs milliseconds and keeps the imports."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_serve, args=(job, sender))
    child.start()
    sender.close()
    try:
        if not receiver.poll(time_limit_s):
            raise MachineError(f"stopped at the time limit of {time_limit_s:.0f} s")
        result, error = receiver.recv()
    except EOFError:
        child.join()
        raise death(child.exitcode or 0) from None
    finally:
        child.kill()
        child.join()
        receiver.close()
    if error:
        raise error
    return result


def death(exit_code: int) -> Exception:
    """Whose fault it is that a process ended without an answer."""
    if exit_code >= 0:
        return CalculationError(f"the program stopped with status {exit_code} and no result")
    cause = signal.Signals(-exit_code)
    if cause in CRASHES:
        return CalculationError(f"the program crashed ({cause.name})")
    return MachineError(f"killed from outside ({cause.name}), perhaps for lack of memory")


def die_with_parent() -> None:
    """Leave no orphan behind, even after `kill -9` of the parent."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _serve(job: Callable[[], Result], sender: Connection) -> None:
    die_with_parent()
    _, largest_stack = resource.getrlimit(resource.RLIMIT_STACK)  # xtb overflows the default
    resource.setrlimit(resource.RLIMIT_STACK, (largest_stack, largest_stack))
    # Fortran runtimes turn these into an ordinary exit, which would look like a `stop`.
    for interruption in (signal.SIGINT, signal.SIGTERM):
        signal.signal(interruption, signal.SIG_DFL)
    try:
        sender.send((job(), None))
    except Exception as error:
        sender.send((None, error))
    os._exit(0)
