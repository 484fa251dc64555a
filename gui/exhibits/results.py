"""A study's results, gathered for the Results screen and the report."""

from engine import summary
from engine.project.project import Study
from engine.result import ModelResult, Part, Result
from gui.exhibits import (
    compared,
    fitting,
    inside_automatic,
    inside_equations,
    inside_neighbours,
    inside_networks,
    inside_rules,
)
from gui.exhibits.exhibit import Exhibit
from gui.exhibits.predicted import Predicted

_RANKINGS = ((Part.TRAIN, Part.TEST), (Part.RANDOM_TRAIN, Part.RANDOM_TEST), (Part.VALIDATION,))


def rankings(result: Result) -> list[tuple[Part, ...]]:
    """The parts on which Zorlu's ranking can be made. One model alone has no rank."""
    return [on for on in _RANKINGS if len(result.fitted) > 1 and on[0] in summary.parts(result)]


def exhibits(study: Study) -> list[Exhibit]:
    """The scores and the ranking."""
    result = study.result
    found: list[Exhibit] = [summary.score_sheet(result, part) for part in summary.parts(result)]
    if len(result.fitted) > 1:
        found.insert(1, compared.errors(result))
    for on in rankings(result):
        found += [summary.ranking_sheet(result, on), compared.ranking(result, on)]
    return found


def comparisons(study: Study) -> list[Exhibit]:
    """The recommended model against what was measured, and the models against each other."""
    result = study.result
    best = Predicted(result, result.model())
    found: list[Exhibit] = [best.parity(), best.series(), best.residuals(), compared.by_fold(result)]
    if result.validation_set:
        found.append(Predicted(result, result.model(), Part.VALIDATION).parity())
    if len(result.fitted) > 1:
        found += [compared.taylor(result), compared.cumulative_error(result), compared.violins(result)]
    return found + ([compared.learning(result, study.learning)] if study.learning else [])


def inside(result: Result, model: ModelResult) -> list[Exhibit]:
    """Whatever can be read of one fitted model."""
    families = (inside_automatic, inside_rules, inside_equations, inside_neighbours, inside_networks, fitting)
    return [exhibit for family in families for exhibit in family.exhibits(result, model)]
