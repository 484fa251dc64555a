"""The process pool: progress, cancelling, and isolation from crashes.

Fits run in processes because some libraries hold the GIL for a whole fit, a native crash must not take
the window down, and only a process can be stopped in mid-fit. This module imports nothing heavy.
"""

from __future__ import annotations

import gc
import importlib
import multiprocessing
import os
import pkgutil
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any

from engine import parcels
from engine.errors import Cancelled, UserError
from engine.progress import Progress, silent

_POLL_SECONDS = 0.02
_NICENESS = 10
_MOST_WORKERS = 8  # each holds its own copy of the libraries


@dataclass(frozen=True)
class Task:
    """A call to make in a worker. Name the function as "module:function" to keep its imports there."""

    function: str | Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    message: str = ""  # what the progress callback is told meanwhile
    reports: bool = False  # the function takes a `progress` keyword of its own


@dataclass(frozen=True)
class Outcome:
    index: int  # of the task
    value: Any = None
    error: str | None = None


def use_one_thread() -> None:
    """For this process and its children, so that sums add up in the same order on any number of cores."""
    for name in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ[f"{name}_NUM_THREADS"] = "1"
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"


class Pool:
    """Worker processes, started when first needed. Several threads may run jobs on one pool."""

    def __init__(self, size: int | None = None, yielding: bool = False) -> None:
        """`yielding` workers give way to this process, as Windows makes them do for the active window."""
        self._yielding = yielding and hasattr(os, "setpriority")
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.size = size or min(cores or 1, _MOST_WORKERS)
        self._lock = threading.Lock()
        self._workers: list[_Worker] = []
        self._idle: list[_Worker] = []
        self._waiting: list[object] = []  # jobs that have no worker yet, longest wait first
        self._modules: tuple[str, ...] = ()
        self._closed = False

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def warm(self, *modules: str) -> None:
        """Start every worker now, importing `modules`; as will any worker that later replaces one."""
        with self._lock:
            self._modules = modules
            while not self._closed and len(self._workers) < self.size:
                self._idle.append(self._start())

    def call(self, task: Task, progress: Progress = silent) -> Any:
        """One task's value; its failure is raised as a UserError."""
        return self.map([task], progress)[0]

    def map(self, tasks: Sequence[Task], progress: Progress = silent) -> list[Any]:
        """The tasks' values in order; the first failure is raised as a UserError."""
        values = [None] * len(tasks)
        with closing(self.run(tasks, progress)) as outcomes:
            for outcome in outcomes:
                if outcome.error is not None:
                    raise UserError(outcome.error)
                values[outcome.index] = outcome.value
        return values

    def run(self, tasks: Sequence[Task], progress: Progress = silent) -> Generator[Outcome]:
        """Yields an Outcome as each task ends. When `progress` raises, the running tasks are killed.

        Workers take tasks from both ends, so that with the slowest listed first quick ones still end early.
        """
        pending = deque(range(len(tasks)))
        busy: dict[_Worker, int] = {}
        shares = [0.0] * len(tasks)
        message, job = "", object()
        try:
            while pending or busy:
                while pending and (worker := self._acquire(job, starving=not busy)):
                    busy[worker] = pending.pop() if worker.slot % 2 and len(tasks) > 2 else pending.popleft()
                    worker.give(tasks[busy[worker]])
                    message = tasks[busy[worker]].message
                progress(sum(shares) / len(tasks), message)
                for worker in self._speaking(list(busy)):
                    kind, content = worker.listen()
                    if kind == "progress":
                        shares[busy[worker]], message = content
                    elif kind != "ready":
                        index = busy.pop(worker)
                        shares[index] = 1
                        self._release(worker, usable=kind != "crash")
                        if self._closed:
                            raise Cancelled
                        yield Outcome(index, content) if kind == "value" else Outcome(index, error=content)
        finally:
            with self._lock:
                self._waiting = [other for other in self._waiting if other is not job]
            for worker in busy:
                self._release(worker, usable=worker.take_back())

    def close(self) -> None:
        with self._lock:
            self._closed = True
            workers, idle = self._workers, self._idle
            self._workers, self._idle = [], []
        for worker in workers:
            worker.process.kill()
        for worker in idle:
            worker.end()

    def _start(self) -> _Worker:
        slot = min(set(range(self.size)) - {worker.slot for worker in self._workers})
        self._workers.append(_Worker(slot, self._modules))
        if self._yielding:
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._workers[-1].process.pid or 0, _NICENESS)
        return self._workers[-1]

    def _acquire(self, job: object, starving: bool) -> _Worker | None:
        with self._lock:
            if self._closed:
                raise Cancelled
            if starving and job not in self._waiting:
                self._waiting.append(job)
            if self._waiting[:1] not in ([], [job]) or not (self._idle or len(self._workers) < self.size):
                return None
            self._waiting = self._waiting[1:]
            if not self._idle:
                return self._start()
            self._idle.sort(key=lambda worker: (worker.ready, -worker.slot))
            return self._idle.pop()

    def _release(self, worker: _Worker, usable: bool) -> None:
        with self._lock:
            if usable and not self._closed:
                self._idle.append(worker)
                return
            self._workers = [other for other in self._workers if other is not worker]
            if self._modules and not self._closed:
                self._idle.append(self._start())
        worker.end()

    @staticmethod
    def _speaking(workers: list[_Worker]) -> Iterator[_Worker]:
        if not workers:
            time.sleep(_POLL_SECONDS)
            return
        # On Windows, a worker that dies before it has taken its end of the pipe never closes it.
        signs = [(worker, (worker.connection, worker.process.sentinel)) for worker in workers]
        ready = wait([sign for _, own in signs for sign in own], _POLL_SECONDS)
        yield from (worker for worker, own in signs if any(sign in ready for sign in own))


class _Worker:
    def __init__(self, slot: int, modules: tuple[str, ...]) -> None:
        use_one_thread()
        context = multiprocessing.get_context("spawn")
        self.slot = slot
        self.ready = False
        self._held: Task | None = None
        self.connection, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, modules), daemon=True)
        self.process.start()
        far_end.close()

    def give(self, task: Task) -> None:
        """Sending blocks until the worker reads, so a task is held back while it is still importing."""
        self._held = None if self.ready else task
        if self.ready:
            try:
                parcels.send(self.connection, task)
            except OSError:
                self.process.kill()  # `listen` then reports it

    def take_back(self) -> bool:
        """Withdraws the task if it has not been started."""
        held, self._held = self._held, None
        return held is not None

    def listen(self) -> tuple[str, Any]:
        try:
            if not self.connection.poll():
                raise EOFError
            kind, content = parcels.receive(self.connection)
        except (EOFError, OSError):
            self.process.join(1)
            return "crash", f"Its process stopped without warning (exit code {self.process.exitcode})."
        if kind == "ready":
            self.ready = True
            if self._held:
                self.give(self._held)
        return kind, content

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


def _serve(connection: Connection, modules: tuple[str, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # a library's chatter must not reach the JSON output
    warnings.simplefilter("ignore")
    gc.disable()  # importing makes many objects and no garbage
    for module in modules:
        importlib.import_module(module)
    gc.freeze()
    gc.enable()
    try:
        parcels.send(connection, ("ready", None))
        while True:
            parcels.send(connection, _perform(parcels.receive(connection), connection))
    except (EOFError, OSError):
        return  # the parent has gone


def _perform(task: Task, connection: Connection) -> tuple[str, Any]:
    extra = (
        {"progress": lambda *report: parcels.send(connection, ("progress", report))} if task.reports else {}
    )
    try:
        function = pkgutil.resolve_name(task.function) if isinstance(task.function, str) else task.function
        return "value", function(*task.arguments, **extra)
    except UserError as error:
        return "error", str(error)
    except MemoryError:
        return "error", "There was not enough memory."
    except Exception as error:
        return "error", f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"
