"""What a project file has to survive. The tests run a little of each, and a benchmark a lot."""

import multiprocessing
import time
from collections import Counter
from dataclasses import replace
from itertools import count

import numpy as np

from engine.errors import UserError
from engine.project import file
from tests.project.sameness import assert_same


def edition(project, number):
    """Differs from every other edition in its notes and in an array, so that a mixture would show."""
    table = replace(project.table, rows=np.arange(len(project.table)) + number)
    return replace(project, table=table, report=replace(project.report, notes=str(number)))


def _keep_saving(path, started):
    project = file.load(path)
    started.set()
    for number in count(int(project.report.notes) + 1):
        file.save(edition(project, number), path)


def kill_during_saves(project, path, kills):
    """Kills a process that does nothing but save. Counts the kills, and those that left a draft behind."""
    context, generator = multiprocessing.get_context("spawn"), np.random.default_rng(0)
    begun = time.perf_counter()
    file.save(edition(project, 0), path)
    one_save, outcomes = time.perf_counter() - begun, Counter()
    for _ in range(kills):
        started = context.Event()
        saver = context.Process(target=_keep_saving, args=(path, started))
        saver.start()
        assert started.wait(60)
        time.sleep(generator.uniform(0, 3 * one_save))
        saver.kill()
        saver.join()
        found = file.load(path)
        assert_same(found, edition(project, int(found.report.notes)))
        outcomes["whole"] += 1
        for draft in path.parent.glob(".*.draft"):
            outcomes["killed while writing"] += 1
            draft.unlink()
    return outcomes


def damage(path, trials):
    """Opens truncated and altered copies. Anything but a refusal or the very same project fails."""
    content, original = path.read_bytes(), file.load(path)
    copy, generator, outcomes = path.with_name("damaged.rockcast"), np.random.default_rng(0), Counter()
    directory = content.index(b"PK\x01\x02")
    for trial in range(trials):
        changed = bytearray(content)
        if trial % 4 == 0:
            del changed[generator.integers(len(content)) :]
        else:
            # No checksum covers the zip's directory, so it gets more than its share.
            for place in generator.integers(directory if trial % 2 else 0, len(content), 1 + trial % 3):
                changed[place] ^= int(generator.integers(1, 256))
        copy.write_bytes(changed)
        try:
            found = file.load(copy)
        except UserError as error:
            assert copy.name in str(error)
            outcomes["refused"] += 1
        else:
            assert_same(found, original)
            outcomes["unchanged"] += 1
    return outcomes
