"""Takes a drive from one study to the next."""

from dataclasses import replace

import numpy as np

from engine.result import Result
from engine.tunnel import rings
from engine.tunnel.drive import Drive
from engine.tunnel.profile import ENDS


def carried_over(drive: Drive, result: Result) -> Drive:
    """The same plan, with the new study's errors yet to be learnt. A backtest reads its rows afresh."""
    keys, profile = [model.key for model in result.fitted], drive.profile
    scenarios = tuple(replace(s, model=s.model if s.model in keys else None) for s in drive.scenarios)
    table, withheld = result.table, result.recipe.withheld
    if table is not None and withheld and profile.source == table.source:
        own = table.take(withheld.rows(table))
        if numbers := rings.only_rings(own, result.samples):
            start, end = (profile.column(column.name).values for column in ENDS)
            own = rings.with_chainages(own, numbers, float(np.nanmedian(end - start).round(9)))
        profile = own
    return replace(drive, profile=profile, scenarios=scenarios, errors={})
