"""Population searches for the minimum of a function within a box."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Matrix, Vector

# Takes one candidate a row, and gives their costs, none of them negative.
Cost = Callable[[Matrix], Vector]

# The constants that Atashpaz-Gargari and Lucas advise.
_ASSIMILATION = 2.0  # β: a colony moves up to this many times the way to its imperialist
_COLONY_WEIGHT = 0.1  # ξ: of the colonies' mean cost in an empire's total
_REVOLUTION = 0.3  # the share of colonies that revolt in a decade


@dataclass(frozen=True, eq=False)
class Found:
    position: Vector
    curve: Vector  # the lowest cost so far, at the start and after each cycle or decade


def bee_colony(
    cost: Cost, size: int, bound: float, sources: int, cycles: int, generator: np.random.Generator
) -> Found:
    """Karaboga's (2005) artificial bee colony in `size` dimensions, each within ± `bound`.

    Each food source has one employed bee, and there are as many onlookers. The bees of a phase fly at once.
    """
    food = generator.uniform(-bound, bound, (sources, size))
    costs, failures = cost(food).tolist(), [0] * sources
    best, curve = food[np.argmin(costs)].copy(), [min(costs)]
    everyone = list(range(sources))

    def forage(visited: list[int], draws: list[list[float]]) -> None:
        """Move one coordinate of each visited source relative to another source; keep what is better."""
        trials = food.take(visited, axis=0)
        for bee, (source, (which, whom, step)) in enumerate(zip(visited, draws, strict=True)):
            j, other = int(which * size), (source + 1 + int(whom * (sources - 1))) % sources
            value = food.item(source, j)
            value += (2 * step - 1) * (value - food.item(other, j))
            trials[bee, j] = bound if value > bound else -bound if value < -bound else value
        for bee, (source, found) in enumerate(zip(visited, cost(trials).tolist(), strict=True)):
            if found < costs[source]:
                food[source], costs[source], failures[source] = trials[bee], found, 0
            else:
                failures[source] += 1

    for _ in range(cycles):
        employed, onlookers = generator.random((2, sources, 3)).tolist()
        forage(everyone, employed)
        nectar = np.array([1 / (1 + value) for value in costs]).cumsum()
        forage(nectar.searchsorted(generator.random(sources) * nectar[-1]).tolist(), onlookers)
        least = min(costs)
        if least < curve[-1]:
            best = food[costs.index(least)].copy()
        curve.append(min(least, curve[-1]))
        # A scout replaces at most one exhausted source a cycle.
        if max(failures) > sources * size:
            spent = failures.index(max(failures))
            food[spent], failures[spent] = generator.uniform(-bound, bound, size), 0
            costs[spent] = cost(food[[spent]]).item()
    return Found(best, np.array(curve))


def imperialist_competition(
    cost: Cost,
    size: int,
    bound: float,
    countries: int,
    empires: int,
    decades: int,
    generator: np.random.Generator,
) -> Found:
    """Atashpaz-Gargari and Lucas's (2007) search in `size` dimensions, each within ± `bound`.

    A colony that revolts draws one of its coordinates anew.
    """
    places = generator.uniform(-bound, bound, (countries, size))
    costs = cost(places)
    order = np.argsort(costs, kind="stable")
    places, costs = places[order], costs[order]
    # A country's ruler is the index of its imperialist, which rules itself. Each starts with one colony
    # where there are enough, and the rest are dealt by power.
    ruler = np.arange(countries) % empires
    ruler[2 * empires :] = generator.choice(empires, len(ruler[2 * empires :]), p=_power(costs[:empires]))
    everyone, curve = np.arange(countries), [costs[0]]
    for _ in range(decades):
        colonies = np.flatnonzero(ruler != everyone)
        moved = places[colonies]
        moved += _ASSIMILATION * generator.random(moved.shape) * (places[ruler[colonies]] - moved)
        rebels = np.flatnonzero(generator.random(len(colonies)) < _REVOLUTION)
        coordinates = generator.integers(size, size=len(rebels))
        moved[rebels, coordinates] = generator.uniform(-bound, bound, len(rebels))
        places[colonies] = np.clip(moved, -bound, bound, out=moved)
        costs[colonies] = cost(moved)
        # Each empire passes to its best country: the last one written, in order of falling cost.
        heir, order = np.empty(countries, np.int64), np.argsort(-costs, kind="stable")
        heir[ruler[order]] = order
        ruler = heir[ruler]
        _compete(ruler, costs, generator)
        curve.append(min(costs.min(), curve[-1]))
    return Found(places[costs.argmin()].copy(), np.array(curve))


def _compete(ruler: np.ndarray, costs: Vector, generator: np.random.Generator) -> None:
    """The weakest empire loses its weakest colony to a rival, and falls when it has none left."""
    heads = np.flatnonzero(ruler == np.arange(len(ruler)))
    if len(heads) < 2:
        return
    colonies = np.bincount(ruler)[heads] - 1
    colony_costs = np.bincount(ruler, costs)[heads] - costs[heads]
    totals = costs[heads] + _COLONY_WEIGHT * colony_costs / np.maximum(colonies, 1)
    weakest = totals.argmax()
    chances = _power(totals) - generator.random(len(heads))
    chances[weakest] = -np.inf
    members = np.flatnonzero(ruler == heads[weakest])
    subjects = members[members != heads[weakest]]
    ruler[subjects[costs[subjects].argmax()] if len(subjects) > 1 else members] = heads[chances.argmax()]


def _power(costs: Vector) -> Vector:
    """Shares that add up to 1, larger for a lower cost."""
    margin = costs.max() - costs
    return margin / margin.sum() if margin.any() else np.full(len(costs), 1 / len(costs))
