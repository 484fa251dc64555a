"""The workbooks are recalculated by LibreOffice, which shares no code with Rockcast."""

import shutil
import subprocess
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from engine.errors import Cancelled, UserError
from engine.export.calculator import steps
from engine.export.calculator.book import CHECK_ROW, PREDICTION_ROW, write_calculator
from engine.export.calculator.cells import FIRST_CASE_COLUMN
from engine.export.calculator.choice import best_calculator, refusal, rows_held, with_stand_in
from engine.export.calculator.inputs import FIRST_INPUT_ROW
from engine.prediction.case import Cases
from engine.recipe import Preprocessing, Scaling
from tests.project.simulated import only_knn, refitted, train

MODELS = {
    **{
        key: (key, {})
        for key in ("linear", "formula", "lgp", "cart", "chaid", "mlp", "ann-lm", "ann-abc", "ann-ica")
    },
    **{form: ("trend", {"form": form}) for form in ("power", "polynomial", "exponential", "logarithmic")},
    "cubist": ("cubist", {"neighbours": 0}),
    "cubist-neighbours": ("cubist", {"neighbours": 5}),
    "box-cox": ("mlp", {"preprocessing": Preprocessing(Scaling.BOX_COX, log_target=True)}),
    "pca": ("linear", {"preprocessing": Preprocessing(pca_share=0.9)}),
}


def cases_of(result):
    """Measured rows, one with a blank; then rows outside the range, and a blank category."""
    x = result.samples.x[:20].copy()
    x[15:18, :2] *= [[2.5, 0.5], [0.2, 1], [1, -1]]
    x[18, 3] = np.nan
    return Cases(result.samples).completed(x)


@pytest.fixture(scope="module")
def recalculated(project, tmp_path_factory):
    if not (office := shutil.which("soffice")):
        pytest.skip("LibreOffice, which recalculates the workbooks, is not installed")
    folder, result, models = tmp_path_factory.mktemp("calculators"), project.study.result, {}
    # An interval in which every term has a part.
    intervals = result.models[0].intervals
    spread = replace(intervals.spread, power=0.6, slopes=np.array([0.004, 0, -0.0002, 0, 0]))
    intervals = replace(intervals, spread=spread)
    for name, (key, settings) in MODELS.items():
        models[name] = replace(refitted(result, key, **settings), intervals=intervals)
        write_calculator(
            replace(result, models=(models[name],)), key, folder / f"{name}.xlsx", cases_of(result)
        )
    write_calculator(result, "linear", folder / "typed.xlsx")
    book = openpyxl.load_workbook(folder / "typed.xlsx")
    typed = [(120, 9.5, 4000, "花岗岩*"), ("hard", 9.5, 4000, "gneiss"), (120, 9.5, 4000, "*")]
    for column, values in enumerate(typed, FIRST_CASE_COLUMN):
        for row, value in enumerate(values, FIRST_INPUT_ROW):
            book["Calculator"].cell(row, column, value)
    book.save(folder / "typed.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [office, profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"]
    subprocess.run([*command, *folder.glob("*.xlsx")], check=True, capture_output=True, timeout=300)

    def answers(name):
        sheet = openpyxl.load_workbook(folder / "out" / f"{name}.xlsx", data_only=True)["Calculator"]
        return list(sheet.iter_rows(PREDICTION_ROW, CHECK_ROW, FIRST_CASE_COLUMN, values_only=True))

    return models, answers


@pytest.mark.parametrize("name", MODELS)
def test_the_calculator_matches_rockcast(recalculated, result, name):
    models, answers = recalculated
    own = Cases(result.samples).estimate(models[name], cases_of(result))
    assert np.ptp(own.predicted) > 0
    np.testing.assert_allclose(
        [row[:20] for row in answers(name)[:3]], [own.predicted, own.lower, own.upper], rtol=1e-9
    )


def test_the_ranges_are_checked(recalculated, result):
    checks = recalculated[1]("linear")[3]
    assert checks[2:4] == ("Inside range", "Blank filled in")
    assert checks[17:19] == ("Outside range: BTS, BI (calculated)", "Blank filled in")
    x, names = cases_of(result), ("UCS", "BTS", "Vp", "Rock", "BI (calculated)")
    beyond = (x < np.nanmin(result.samples.x, axis=0)) | (x > np.nanmax(result.samples.x, axis=0))
    assert checks[15:17] == tuple("Outside range: " + ", ".join(np.compress(b, names)) for b in beyond[15:17])


def test_a_colleague_can_type_in_it(recalculated, result):
    predicted, _, _, checks = recalculated[1]("typed")
    x = np.array([[120, 9.5, 4000, level, 120 / 9.5] for level in (2, 3)])
    np.testing.assert_allclose([predicted[0], predicted[2]], result.model("linear").predict(x), rtol=1e-9)
    assert not predicted[1] and not predicted[3]
    assert checks[:3] == ("Inside range", "Not a number", "Outside range: Rock") and not checks[3]


def test_users_text_is_never_a_formula(result, tmp_path):
    inputs = (
        replace(result.samples.inputs[0], name="=HYPERLINK(1)", unit="=2+2"),
        *result.samples.inputs[1:],
    )
    samples = replace(
        result.samples, inputs=inputs, target=replace(result.samples.target, name="=3+3\x01\ufffe")
    )
    write_calculator(replace(result, samples=samples), "linear", tmp_path / "c.xlsx", samples.x[:9])
    cells = [cell for sheet in openpyxl.load_workbook(tmp_path / "c.xlsx") for row in sheet for cell in row]
    theirs = [c for c in cells if any(word in str(c.value) for word in ("HYPERLINK", "=1+1", "=2+2", "=3+3"))]
    assert len(theirs) > 5 and {cell.data_type for cell in theirs} == {"s"}


def test_a_model_without_formulas_is_refused_and_the_best_other_is_found(
    project, pool, tmp_path, monkeypatch
):
    result = project.study.result
    with pytest.raises(UserError, match="cannot be written as spreadsheet formulas"):
        write_calculator(result, "knn", tmp_path / "c.xlsx")
    errors = {key: result.model(key).scores["cv"]["rmse"] for key in ("linear", "cart")}
    assert best_calculator(result).key == min(errors, key=errors.get)
    monkeypatch.setattr(steps, "MOST_STEPS", 8)
    assert "too large" in refusal(result, result.model("cart"))
    with pytest.raises(UserError, match="No simpler model"):
        with_stand_in(result, project.table, pool)


def test_a_stand_in_is_fitted_in_the_same_folds_and_never_to_changed_data(project, pool):
    result, table = project.study.result, project.table
    alone = only_knn(result)
    joined = with_stand_in(alone, table, pool)
    _, added = joined.models
    assert [choice.key for choice in joined.recipe.models] == ["knn", added.key] and not rows_held(added)
    assert added.scores["cv"] == train(table, [joined.choice(added.key)], pool).model().scores["cv"]
    assert added.cv_rmse <= min(result.model(key).cv_rmse for key in ("linear", "cart"))
    changed = replace(table, excluded=np.arange(len(table)) < 9)
    assert with_stand_in(alone, changed, pool).models[1].scores["cv"] == added.scores["cv"]
    with pytest.raises(UserError, match="Train again"):
        with_stand_in(replace(alone, table=None), changed, pool)


def test_the_workbook_says_what_it_is_and_has_room(result, tmp_path):
    other = next(key for key in ("linear", "cart") if key != result.model().key)
    inputs = (replace(result.samples.inputs[0], name="Strength " * 6), *result.samples.inputs[1:])
    write_calculator(
        replace(result, samples=replace(result.samples, inputs=inputs)), other, tmp_path / "c.xlsx"
    )
    book = openpyxl.load_workbook(tmp_path / "c.xlsx")
    words = " ".join(cell.value or "" for cell in book["Calculator"]["A"])
    assert "3 contiguous stretches by Chainage" in words
    assert f"Rockcast recommends {result.model().name}, which gives other numbers" in words
    assert "Case 20" in [cell.value for cell in book["Calculator"][PREDICTION_ROW - 1]]
    width = book["Workings"].column_dimensions["A"].width
    assert all(len(cell.value) < width or cell.alignment.wrap_text for cell in book["Workings"]["A"])
    assert (tmp_path / "c.xlsx").stat().st_size < 100_000


@pytest.mark.parametrize("after", [0.1, 1])
def test_a_cancelled_calculator_leaves_no_file(result, tmp_path, after):
    def progress(share, message):
        if share >= after:
            raise Cancelled

    with pytest.raises(Cancelled):
        write_calculator(result, "linear", tmp_path / "c.xlsx", progress=progress)
    assert not list(tmp_path.iterdir())
