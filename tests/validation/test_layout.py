from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.data.importing import import_table
from engine.data.table import Column, Role, Table
from engine.recipe import ModelChoice, Recipe, Scheme, Validation
from engine.study import prepare
from engine.validation.layout import Layout
from tests.simulated import recipe_for, rock_table

units = st.lists(st.integers(0, 30), min_size=2, max_size=120).filter(lambda u: len(set(u)) > 1).map(np.array)
schemes = st.sampled_from([Scheme.RANDOM, Scheme.BLOCKED, Scheme.GROUPED])


@given(units, schemes, st.integers(2, 10), st.integers(0, 3), st.floats(0.01, 0.9), st.booleans())
def test_every_row_is_scored_once_and_no_unit_is_on_both_sides(units, scheme, count, gap, share, stratified):
    strata = np.sin(np.arange(len(units))) if stratified and scheme is Scheme.RANDOM else None
    layout = Layout(scheme, units, gap * (scheme is Scheme.BLOCKED), strata=strata)
    folds = layout.folds(count)
    assert len(folds) == min(count, len(set(units)))
    assert sorted(np.concatenate([scored for _, scored in folds])) == list(range(len(units)))
    for train, scored in [*folds, layout.split(share)]:
        assert len(train) and len(scored) and not set(units[train]) & set(units[scored])
        if scheme is Scheme.BLOCKED:
            assert not ((units[train] > units[scored].min()) & (units[train] < units[scored].max())).any()
    for train, scored in layout.walk_forward(count):
        assert units[train].max() < units[scored].min()


def test_a_gap_is_left_on_both_sides_of_a_stretch():
    train, scored = Layout(Scheme.BLOCKED, np.arange(100), gap=3).folds(5)[2]
    assert scored.tolist() == list(range(40, 60))
    assert train.tolist() == [*range(37), *range(63, 100)]


def test_a_stratified_split_has_its_share_of_each_quarter_of_the_target():
    y = np.random.default_rng(0).permutation(200).astype(float)
    _, test = Layout(Scheme.RANDOM, np.arange(200), strata=y).split(0.3)
    assert np.bincount(y[test].astype(int) // 50).tolist() == pytest.approx([15] * 4, abs=1)


def test_the_test_part_is_the_end_of_a_drive_whose_chainage_descends():
    table = rock_table(100).with_column(Column("Chainage", 5000 - 10.0 * np.arange(100), role=Role.CHAINAGE))
    result = prepare(table, recipe_for(table, "gbm", validation=Validation(chainage="Chainage")))
    assert result.layout.split(0.25)[1].tolist() == list(range(75, 100))


@pytest.mark.parametrize("scheme", [Scheme.RANDOM, Scheme.BLOCKED])
def test_a_row_is_never_scored_by_a_model_that_saw_its_duplicate(scheme):
    rows = np.r_[np.arange(60), np.arange(0, 60, 3)]
    table = Table.of(*(column.take(rows) for column in rock_table(60).columns))
    for train, scored in prepare(table, recipe_for(table, "gbm", validation=Validation(scheme))).folds:
        assert not set(rows[train]) & set(rows[scored])


def test_row_order_is_used_only_where_it_carries_the_ground(shared):
    table = import_table(shared / "data/tables/guangzhou.csv")
    recipe = Recipe("AR", ("CRS", "MF", "MT", "UEP", "LEP"), (ModelChoice("gbm"),))

    def scheme(order):
        return prepare(
            replace(table, columns=tuple(c.take(order) for c in table.columns)), recipe
        ).layout.scheme

    assert scheme(np.arange(len(table))) is Scheme.BLOCKED
    assert scheme(np.random.default_rng(0).permutation(len(table))) is Scheme.RANDOM
    assert scheme(np.argsort(table.column("AR").values)) is Scheme.RANDOM
