import numpy as np
import pytest

from engine.data import roles, vocabulary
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
