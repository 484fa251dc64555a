"""Linear genetic programming."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.models import register_machine as machine
from engine.models.evolution import cross
from engine.models.lgp import LGP
from engine.models.program_steps import Algebra
from engine.predictors.program import Operation, operate

X = np.random.default_rng(0).uniform(1, 5, (300, 5))
operands = st.integers(0, 3) | st.integers(0, machine.FIRST_INPUT + 4)


def run(program, x, with_introns=False):
    program, memory = np.array(program), machine.memory_for(x)
    places = np.arange(len(program))[::-1].copy()
    count = len(program) if with_introns else machine.find_effective(program, len(program), places)
    return memory[machine.execute(program, places, count, memory, np.zeros(4, np.int64))]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("planted", "inputs"),
    [
        (lambda x: 3 + 2 * x[:, 0] * x[:, 1] / x[:, 2], [0, 1, 2]),
        (lambda x: 10 - np.sqrt(x[:, 3]) * x[:, 1] ** 2, [1, 3]),
    ],
)
def test_recovers_a_planted_formula(planted, inputs, seed):
    model = LGP(keep_zero=True, random_state=seed).fit(X[:150], planted(X[:150]))
    assert sorted(model.predictor().features) == inputs
    assert len(model.predictor().operation) <= 4
    inside = np.clip(X[150:], X[:150].min(axis=0), X[:150].max(axis=0))
    assert model.score(inside, planted(inside)) > 0.99999


def test_defaults_come_close_to_it_through_noise():
    truth = X[:, 0] ** 2 + 3 * X[:, 1]
    model = LGP().fit(X[:150], truth[:150] + np.random.default_rng(1).normal(size=150))
    assert model.score(X[150:], truth[150:]) > 0.99
    curves = model.details()["convergence"].reshape(10, -1)
    assert (curves[:, -1] < curves[:, 0]).all()
    assert np.median(curves[:, -1]) == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("operation", Operation)
def test_the_machines_series_agree_with_numpy(operation):
    x = np.random.default_rng(0).uniform(-8, 8, (2000, 2)).astype(np.float32).astype(float)
    x[:3] = [[0, 0], [0, -1], [2, 0]]
    found = run([machine.pack(int(operation), 0, machine.FIRST_INPUT, machine.FIRST_INPUT + 1)], x)
    assert found == pytest.approx(operate(operation, *x.T), rel=1e-5, abs=2e-6)


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 3), operands, operands), min_size=1, max_size=40))
def test_removing_introns_changes_nothing(instructions):
    program = [machine.pack(*instruction) for instruction in instructions]
    assert run(program, X).tolist() == run(program, X, with_introns=True).tolist()


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 3), operands, operands), min_size=1, max_size=40))
def test_simplifying_changes_nothing(instructions):
    values = [*np.ones(4), *machine.CONSTANTS, *X.T]
    for operation, register, a, b in instructions:
        values[register] = operate(operation, values[a], values[b])
    term = Algebra(X).read([machine.pack(*instruction) for instruction in instructions])
    assert np.allclose(term.values, values[0])


@given(st.integers(0, 1000), st.integers(1, 16), st.integers(1, 16), st.booleans())
def test_crossover_takes_one_stretch_of_the_donor(seed, length, donor_length, homologous):
    child, donor = np.arange(16) - length, np.arange(16) - donor_length + 1000
    size = cross(np.random.default_rng(seed), child, length, donor, donor_length, homologous)
    taken = np.flatnonzero(child[:size] > 0)
    assert len(taken) and size <= 16
    assert (np.diff(taken) == 1).all() and (np.diff(child[taken]) == 1).all()
    if homologous:
        assert size == length and (child[taken] - 1000 == taken - length).all()
