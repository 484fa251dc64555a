import numpy as np
import pytest

from engine.data import roles, screening, vocabulary
from engine.data.reading.names import split_unit
from engine.data.table import Column, Kind, Source, Table


def build(columns, file="log.csv"):
    built = []
    for header, cells in columns.items():
        name, unit = split_unit(header)
        known = {"unit": unit, "header": header, "quantity": vocabulary.recognise(name, unit)}
        if any(isinstance(cell, str) for cell in cells[:20]):
            levels = tuple(dict.fromkeys(str(cell) for cell in cells if cell))
            codes = np.array([levels.index(cell) if cell else np.nan for cell in cells], float)
            built.append(Column(name, codes, Kind.CATEGORY, levels=levels, **known))
        else:
            built.append(Column(name, np.array(cells, float), **known))
    return Table.of(*roles.with_roles(built), source=Source(file))


@pytest.fixture(scope="session")
def table_of():
    """Makes a table, with units and roles but not screened, from {header: cells}."""
    return build


@pytest.fixture(scope="session")
def drive_table():
    """Sixty rows with one outlier, one give-away, and a name that looks like markup."""
    random = np.random.default_rng(0)
    ucs, bts = random.uniform(100, 200, 60).round(1), random.uniform(6, 12, 60).round(1)
    rate = (3 - ucs / 150 + random.uniform(-0.3, 0.3, 60)).round(2)
    ucs[7] = 900
    columns = {"Chainage (m)": np.arange(60) * 10, "UCS (MPa)": ucs, "BTS (MPa)": bts}
    columns |= {"<b>Rock": ["Granite", "Gneiss", "Schist"] * 20, "PR (m/h)": rate, "Ratio": rate / bts}
    return screening.with_target(screening.screen(build(columns)), "PR")
