"""Run a calculation in a fork, so that a crash or hang in native code costs one molecule."""

import ctypes
import os
import resource
import signal
import sys
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from typing import NoReturn

from tadflow.errors import CrashError, MachineError, TimeLimitError

CRASHES = {signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGFPE, signal.SIGILL}
PR_SET_PDEATHSIG = 1  # from linux/prctl.h
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h


def run_isolated[Result](
    job: Callable[[], Result], time_limit_s: float | None = None, grace_s: float = 0
) -> Result:
    """The job's result, or its exception with the traceback as a note.

    A fork costs milliseconds and keeps the imports. On Ctrl-C the job has `grace_s` to tidy up.
    """
    receiver, sender = Pipe(duplex=False)
    for stream in (sys.stdout, sys.stderr):
        stream.flush()  # or the fork would write the same text again
    if not (child := os.fork()):
        _serve(job, sender)
    sender.close()
    answer = None
    try:
        if not receiver.poll(time_limit_s):
            raise TimeLimitError(f"stopped at the time limit of {time_limit_s:.0f} s")
        answer = receiver.recv()
    except EOFError:
        pass
    except KeyboardInterrupt:
        receiver.poll(grace_s)
        raise
    finally:
        os.kill(child, signal.SIGKILL)  # leaves the status of one that has ended as it is
        _, status = os.waitpid(child, 0)
        receiver.close()
    if answer is None:
        raise death(os.waitstatus_to_exitcode(status))
    result, error = answer
    if error:
        raise error
    return result


def death(exit_code: int) -> Exception:
    """Why a process ended without an answer."""
    if exit_code >= 0:
        return CrashError(f"the program stopped with status {exit_code} and no result")
    cause = signal.Signals(-exit_code)
    if cause in CRASHES:
        return CrashError(f"the program crashed ({cause.name})")
    return MachineError(f"killed from outside ({cause.name}), perhaps for lack of memory")


def die_with_parent() -> None:
    """Leave no orphan behind, even after `kill -9` of the parent."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def keep_freed_memory() -> None:
    """For a short-lived fork. Each SCF frees its arrays, and the next would fault them in anew."""
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(M_TRIM_THRESHOLD, 256 << 20)
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 16 << 20)


def _serve[Result](job: Callable[[], Result], sender: Connection) -> NoReturn:
    try:
        die_with_parent()
        _, largest_stack = resource.getrlimit(resource.RLIMIT_STACK)  # xtb overflows the default
        resource.setrlimit(resource.RLIMIT_STACK, (largest_stack, largest_stack))
        # Fortran runtimes turn these into an ordinary exit, which would look like a `stop`.
        for interruption in (signal.SIGINT, signal.SIGTERM):
            signal.signal(interruption, signal.SIG_DFL)
        try:
            sender.send((job(), None))
        except Exception as error:
            error.add_note(traceback.format_exc())
            sender.send((None, error))
    finally:
        os._exit(0)  # never return into the parent's code
