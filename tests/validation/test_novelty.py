from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

from engine.data.table import Column, Kind, Role, Table
from engine.samples import select
from engine.validation.novelty import Novelty
from tests.simulated import recipe_for

ROCKS = ("gneiss", "schist", "granite")


def samples_of(*columns):
    table = Table.of(*columns, Column("y", np.arange(len(columns[0].values), dtype=float), role=Role.TARGET))
    return select(table, recipe_for(table))


def numbers(x):
    return samples_of(*(Column(f"x{j}", column) for j, column in enumerate(x.T)))


def reasons(samples, rows):
    columns = [
        replace(c, values=values) for c, values in zip(samples.inputs, np.array(rows, float).T, strict=True)
    ]
    return Novelty(samples).reasons(columns)


def test_each_fault_is_named():
    samples = samples_of(
        Column("UCS", np.linspace(50, 150, 40), unit="MPa"),
        Column("Rock", np.arange(40.0) % 2, Kind.CATEGORY, levels=ROCKS),
    )
    assert reasons(samples, [[100, 0], [150 + 1e-11, 1], [151, 0], [20, 2], [np.nan, 1]]) == [
        "",
        "",
        "UCS 151 MPa is above the highest seen (150 MPa)",
        'UCS 20 MPa is below the lowest seen (50 MPa); Rock "granite" was not seen',
        "UCS is blank",
    ]


@pytest.mark.parametrize("others", [0, 20])
def test_two_inputs_that_go_together_are_named_when_parted(others):
    random = np.random.default_rng(0)
    x = random.uniform(0, 1, (300, 2 + others))
    x[:, 1] = x[:, 0] + random.normal(0, 0.04, 300)
    rows = np.full((2, x.shape[1]), 0.5)
    rows[1, :2] = 0.15, 0.85
    assert reasons(numbers(x), rows) == ["", "x0 0.15 with x1 0.85 was not seen"]


def test_a_hole_in_the_samples_and_a_rock_at_an_unseen_strength_are_new():
    angle = np.linspace(0, 2 * np.pi, 200)
    assert "x0 0 with x1 0" in reasons(numbers(np.column_stack([np.sin(angle), np.cos(angle)])), [[0, 0]])[0]
    ucs = np.linspace(20, 200, 100)
    samples = samples_of(Column("UCS", ucs), Column("Rock", 1.0 * (ucs > 100), Kind.CATEGORY, levels=ROCKS))
    unseen = f'UCS 50 with Rock "{ROCKS[1]}" was not seen'
    assert reasons(samples, [[50, 0], [50, 1]]) == ["", unseen]


@pytest.mark.parametrize(("rows", "width"), [(150, 2), (150, 6), (6000, 4)])
def test_ordinary_rows_are_seldom_called_a_new_combination(rows, width):
    random = np.random.default_rng(1)
    x = random.normal(size=(rows + 2000, width)) @ random.normal(size=(width, width))
    samples = numbers(x[:rows])
    assert np.mean(["combination" in reason for reason in reasons(samples, x[rows:])]) < 0.02
    assert not any(reasons(samples, x[:rows]))


def test_similar_samples_are_the_nearest_in_standard_deviations():
    x = np.random.default_rng(2).normal(size=(80, 3)) * [1, 1000, 0.001]
    scaler, row = StandardScaler().fit(x), x[:2].mean(axis=0)
    expected = NearestNeighbors().fit(scaler.transform(x)).kneighbors(scaler.transform([row]), 5)[1][0]
    assert Novelty(numbers(x)).similar(row, 5).tolist() == expected.tolist()
    row[1:] = np.nan
    assert Novelty(numbers(x)).similar(row, 1)[0] == np.abs(x[:, 0] - row[0]).argmin()


@given(st.integers(0, 999), st.integers(2, 40), st.integers(1, 5), st.sampled_from([0, 0.3, 1]))
def test_a_sample_is_new_only_for_its_blanks(seed, rows, width, blanks):
    random = np.random.default_rng(seed)
    x = random.integers(0, 4, (rows, width)) * 10.0 ** random.integers(-6, 7, width)
    x[random.random(rows) < blanks, 0] = np.nan
    assert reasons(numbers(x), x) == ["x0 is blank" if blank else "" for blank in np.isnan(x[:, 0])]
