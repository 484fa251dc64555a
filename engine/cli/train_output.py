"""What `rockcast train` prints, as text or as JSON."""

from typing import Any

from engine import summary, wording
from engine.data.screening import import_notes
from engine.data.table import Table
from engine.project.project import Study
from engine.result import ModelResult, Part, Result
from engine.sheet import Field, Sheet
from engine.validation import comparison


def as_text(table: Table, study: Study, explain: bool) -> str:
    result, samples = study.result, study.result.samples
    inputs = wording.listing((column.name for column in samples.inputs), 30)
    lines = [f"{samples.target.label} from {inputs}; {len(samples):,} rows of {result.source.label}."]
    lines += [f"Left out: {name}. {reason}" for name, reason in _left_out(table, result).items()]
    lines += [f"Note: {note}" for note in _notes(table, result)]
    lines += [
        "",
        summary.headline(result),
        *(f"  {name}: {value}" for name, value, _ in summary.figures(result)),
    ]
    lines += [f"Warning: {warning}" for warning in summary.warnings(result)]
    lines += [f"{model.name}: {remark}" for model in result.models for remark in model.remarks]
    sheets = [summary.score_sheet(result, part) for part in summary.parts(result)]
    if len(result.fitted) > 1:
        sheets.append(summary.ranking_sheet(result))
    if explain:
        fields = [Field(m.key, m.importance.mean(axis=1)) for m in result.fitted if m.importance is not None]
        names = Field("Input", [column.name for column in samples.inputs])
        caption = "The rise in held-out RMSE when an input is shuffled. --json gives the partial dependence."
        sheets.append(Sheet("Permutation importance", (names, *fields), caption))
    for sheet in sheets:
        lines += ["", sheet.title, sheet.as_text(), sheet.caption]
    return "\n".join(lines)


def as_json(table: Table, study: Study, explain: bool) -> dict[str, Any]:
    result, samples = study.result, study.result.samples
    ranks, level = result.rank_scores, comparison.level_with_best(result)

    def entry(model: ModelResult) -> dict[str, Any]:
        found = {
            "key": model.key,
            "name": model.name,
            "error": model.error,
            "rank_score": ranks.get(model.key),
        }
        scores = dict.fromkeys(("train", "test", "cv")) | {part.value: s for part, s in model.scores.items()}
        if model.intervals is None:
            return found | scores
        return (
            found
            | scores
            | {
                "cv_rmse_standard_error": comparison.rmse_uncertainty(result, model),
                "level_with_best": model.key in level,
                "interval": {
                    "level": 0.9,
                    "coverage": model.intervals.coverage,
                    "width": model.intervals.width,
                },
                "settings": model.settings,
                "remarks": model.remarks,
            }
            | (_explanations(study, model) if explain else {})
        )

    return {
        "source": {
            "file": result.source.file,
            "sheet": result.source.sheet,
            "simulated": result.source.simulated,
        },
        "rows": len(samples),
        "target": samples.target.name,
        "unit": samples.target.unit,
        "inputs": [column.name for column in samples.inputs],
        "left_out": [{"name": name, "reason": reason} for name, reason in _left_out(table, result).items()],
        "notes": [{"message": note} for note in _notes(table, result)],
        "seed": result.recipe.seed,
        "validation": {
            "scheme": result.layout.scheme.value,
            "folds": len(result.folds),
            "gap": result.layout.gap,
            "description": summary.describe(result, Part.CV),
        },
        "headline": summary.headline(result),
        "warnings": summary.warnings(result),
        "recommended": result.model().key,
        "baseline": {part.value: scores for part, scores in result.baseline.scores.items()},
        "models": [entry(model) for model in result.models],
    }


def _explanations(study: Study, model: ModelResult) -> dict[str, Any]:
    inputs = study.result.samples.inputs
    rises = [] if model.importance is None else zip(inputs, model.importance, strict=True)
    return {
        "importance": [{"input": c.name, "mean": rise.mean(), "sd": rise.std()} for c, rise in rises],
        "partial_dependence": [
            {
                "inputs": [inputs[i].name for i in curve.inputs],
                "grids": [
                    [inputs[i].text(value) for value in grid] if inputs[i].has_levels else grid
                    for i, grid in zip(curve.inputs, curve.grids, strict=True)
                ],
                "values": curve.values,
                "rows": curve.rows,
            }
            for curve in study.explanations.dependence
            if curve.model == model.key
        ],
    }


def _left_out(table: Table, result: Result) -> dict[str, str]:
    samples = result.samples
    used = {c.name for c in (*samples.inputs, samples.target, samples.chainage, samples.group) if c}
    return {
        column.name: column.reason for column in table.columns if column.reason and column.name not in used
    }


def _notes(table: Table, result: Result) -> list[str]:
    """Without the screening of columns that are listed as left out anyway."""
    listed, imported = _left_out(table, result), import_notes(table)
    kept = [note for note in table.notes if note in imported or note.column not in listed]
    return [*(note.message for note in kept), *result.notes]
