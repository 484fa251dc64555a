"""A project's studies side by side."""

import numpy as np

from engine import summary, wording
from engine.project.project import Project, Study
from engine.recipe import Scheme
from engine.result import Part, Result
from engine.sheet import Field, Sheet

_FOLDS = {Scheme.RANDOM: "random folds", Scheme.BLOCKED: "stretches", Scheme.GROUPED: "folds of whole groups"}


def side_by_side(project: Project) -> Sheet:
    """One column per study. The inputs that only some of them use get a row each."""
    studies = project.studies
    described = [_described(study, project) for study in studies]
    used = [[column.name for column in study.result.samples.inputs] for study in studies]
    differing = [
        n for n in dict.fromkeys(n for own in used for n in own) if not all(n in own for own in used)
    ]
    names = [*(described[0] if described else ()), *(f"Uses {name}" for name in differing)]
    fields = [
        Field(study.name, [*facts.values(), *("yes" if name in own else "no" for name in differing)])
        for study, facts, own in zip(studies, described, used, strict=True)
    ]
    caption = ""
    if len(studies) > 1:
        caption = "The studies were scored on different rows or folds, so their scores compare only roughly."
        if all(_same_test(studies[0].result, study.result) for study in studies):
            best = min(studies, key=lambda study: study.result.model().cv_rmse)
            caption = f'All were scored on the same rows and folds; "{best.name}" has the lowest error.'
    return Sheet("Studies side by side", (Field("", names), *fields), caption)


def _described(study: Study, project: Project) -> dict[str, str]:
    result = study.result
    best, unit = result.model(), result.samples.target.unit
    scores = best.scores[Part.CV]
    return {
        "Data": "stale: changed since" if result.is_stale(project.table) else "up to date",
        "Target": result.samples.target.label,
        "Rows": f"{len(result.samples):,}",
        "Inputs": str(len(result.samples.inputs)),
        "Validation": f"{len(result.folds)} {_FOLDS[result.layout.scheme]}",
        "Preprocessing": summary.preprocessing(result) or "default",
        "Models": str(len(result.fitted)),
        "Recommended": best.name,
        "RMSE": wording.quantity(scores["rmse"], unit),
        "R²": f"{scores['r2']:z.3f}",
        "90% interval": summary.margin(result, best),
        "Forecast": "yes" if study.drive else "no",
    }


def _same_test(a: Result, b: Result) -> bool:
    return np.array_equal(a.samples.y, b.samples.y) and np.array_equal(a.fold_of, b.fold_of)
