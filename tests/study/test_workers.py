import multiprocessing
import os
import threading
import time

import numpy as np
import pytest

from engine.errors import Cancelled, UserError
from engine.workers import Pool, Task


def test_a_failure_or_a_crash_is_reported_and_the_rest_finish():
    tasks = [
        Task("math:sqrt", (4,)),
        Task("os:_exit", (3,)),
        Task("math:sqrt", (-1,)),
        Task("math:sqrt", (9,)),
    ]
    with Pool(2) as pool:
        outcomes = sorted(pool.run(tasks), key=lambda outcome: outcome.index)
        with pytest.raises(UserError, match="ValueError"):
            pool.map(tasks[2:])
    assert [outcome.value for outcome in outcomes] == [2, None, None, 3]
    assert "exit code 3" in outcomes[1].error


def test_cancel_kills_a_running_task_and_the_pool_goes_on():
    calls = iter(range(100))

    def progress(share, message):
        if next(calls) == 3:
            raise Cancelled

    before = set(multiprocessing.active_children())
    with Pool(1) as pool:
        first = pool.call(Task(os.getpid))
        with pytest.raises(Cancelled):
            pool.call(Task(time.sleep, (3600,)), progress)
        assert pool.call(Task(os.getpid)) != first
    assert set(multiprocessing.active_children()) == before


def test_a_short_job_is_not_kept_waiting_by_a_long_one():
    started, ended = threading.Event(), []

    def long_job():
        try:
            pool.map([Task(time.sleep, (0.05,))] * 100_000, lambda *_: started.set())
        except Cancelled:
            ended.append("cancelled")

    with Pool(1) as pool:
        thread = threading.Thread(target=long_job)
        thread.start()
        started.wait()
        assert pool.call(Task("math:sqrt", (25,))) == 5
    thread.join()
    assert ended == ["cancelled"]


def test_large_arrays_go_there_and_back_whole_and_writable(pool):
    arrays = [np.arange(300_000.0).reshape(-1, 3), np.arange(300_000.0).reshape(3, -1).T, np.arange(5)]
    for sent, received in zip(arrays, pool.call(Task(list, (arrays,))), strict=True):
        assert np.array_equal(sent, received) and received.flags.writeable
