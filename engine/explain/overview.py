"""Answers questions about a study's models in the process pool."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine import study
from engine.explain import curves, shapley
from engine.explain.dependence import dependence
from engine.explain.drop_one import DropOne
from engine.explain.effects import local_effect
from engine.explain.kept import Explanations, Method, Question
from engine.predictors.base import Predictor
from engine.progress import Progress, part, silent
from engine.result import Part, Result
from engine.samples import Samples
from engine.validation.metrics import score
from engine.workers import Pool, Task


def overview(result: Result, pool: Pool, progress: Progress = silent) -> Explanations:
    """One-way dependence of every model on every input, and two-way on each model's top pair."""
    questions = []
    for model in result.fitted:
        ranked = ranked_inputs(result, model.key)
        pairs = [tuple(ranked[:2])] if len(ranked) > 1 else []
        singles = [(index,) for index in range(len(ranked))]
        questions += [Question(Method.DEPENDENCE, model.key, inputs) for inputs in pairs + singles]
    return explain(result, Explanations(), questions, pool, progress)


def ranked_inputs(result: Result, key: str) -> list[int]:
    """The most important first; in the recipe's order where importance was not measured."""
    rises = result.model(key).importance
    if rises is None:
        return list(range(len(result.samples.inputs)))
    return np.argsort(-rises.mean(axis=1), kind="stable").tolist()


def explain(
    result: Result, kept: Explanations, questions: Sequence[Question], pool: Pool, progress: Progress = silent
) -> Explanations:
    """`kept`, with an answer to each question that it lacked."""
    missing = kept.missing(questions)
    refits = [question for question in missing if question.method is Method.DROP_ONE]
    batches = _batches([question for question in missing if question not in refits], pool.size)
    tasks = []
    for batch in batches:
        model = result.model(batch[0].model)
        arguments = (model.predictor, result.samples, batch)
        tasks.append(Task(_answers, arguments, f"Explaining {model.name}", reports=True))
    steps = np.linspace(0.1 if tasks else 0, 1, len(refits) + 1) if refits else np.ones(1)
    answers: dict[Question, Any] = {}
    for found in pool.map(tasks, part(progress, 0, steps[0])):
        answers |= found
    for question, start, end in zip(refits, steps, steps[1:], strict=False):
        answers[question] = _drop_one(result, question.model, pool, part(progress, start, end))
    return kept.with_answers({question: answers[question] for question in missing})


def answer(question: Question, predictor: Predictor, samples: Samples) -> Any:
    """In this process, for any method that needs no refit."""
    about = question.model, predictor, samples
    if question.method is Method.DEPENDENCE:
        return dependence(*about, question.inputs)
    if question.method is Method.SHAPLEY:
        return shapley.summary(*about)
    along_one_input = {
        Method.INDIVIDUAL: curves.individual_curves,
        Method.LOCAL_EFFECT: local_effect,
        Method.LEK: curves.lek_profile,
    }
    return along_one_input[question.method](*about, *question.inputs)


def _batches(questions: list[Question], workers: int) -> list[list[Question]]:
    """A model's arrays are sent with each batch, so it is split only where a worker would stand idle."""
    by_model: dict[str, list[Question]] = {}
    for question in questions:
        by_model.setdefault(question.model, []).append(question)
    shares = -(-workers // max(len(by_model), 1))
    return [own[start::shares] for own in by_model.values() for start in range(min(shares, len(own)))]


def _answers(
    predictor: Predictor, samples: Samples, questions: list[Question], progress: Progress
) -> dict[Question, Any]:
    answers: dict[Question, Any] = {}
    for question in questions:
        progress(len(answers) / len(questions), "Explaining")
        answers[question] = answer(question, predictor, samples)
    return answers


def _drop_one(result: Result, key: str, pool: Pool, progress: Progress) -> DropOne:
    y, width = result.samples.y, len(result.samples.inputs)
    if width == 1:
        predictions = [result.baseline.predictions[Part.CV]]
    else:
        sets = [[i for i in range(width) if i != dropped] for dropped in range(width)]
        predictions = study.cross_validate(result, key, sets, pool, progress)
    # Not the study's own score, which pools repeats that the refits do not make.
    full = score(y, result.model(key).predictions[Part.CV], width)
    return DropOne(key, full, tuple(score(y, predicted, width - 1) for predicted in predictions))
