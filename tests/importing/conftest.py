import openpyxl
import pytest

from engine.data.import_settings import ImportSettings
from engine.data.importing import import_table


@pytest.fixture
def read(tmp_path):
    """Imports text, bytes, or rows saved as a workbook; `edit` gets the sheet before it is saved."""

    def read(content, merged=(), edit=None, name="", **settings):
        path = tmp_path / (name or ("log.xlsx" if isinstance(content, list) else "log.csv"))
        if isinstance(content, list):
            book = openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            for cells in merged:
                book.active.merge_cells(cells)
            if edit:
                edit(book.active)
            book.save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return import_table(path, settings=ImportSettings(**settings))

    return read


@pytest.fixture
def shown():
    """A table as {label: its cells as text}."""
    return lambda table: {c.label: [c.text(value) for value in c.values] for c in table.columns}


@pytest.fixture
def notes():
    return lambda table: "\n".join(note.message for note in table.notes)
