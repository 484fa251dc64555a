"""File dialogs start where the user last worked, and never in the program's own folder."""

from pathlib import Path

import platformdirs
from PySide6.QtWidgets import QFileDialog, QWidget

from gui import preferences

DATA_ENDINGS = "*.xlsx *.xlsm *.xls *.ods *.csv *.tsv *.txt *.ags"
DATA = f"Data ({DATA_ENDINGS});;All files (*)"


def folder() -> Path:
    return next(map(Path, preferences.recall("folder")), platformdirs.user_documents_path())


def remember(path: Path) -> None:
    """`path` is a file that was opened or saved."""
    preferences.keep("folder", path.absolute().parent)


def ask_what_to_open(parent: QWidget, title: str, kinds: str = DATA) -> Path | None:
    if not (chosen := QFileDialog.getOpenFileName(parent, title, str(folder()), kinds)[0]):
        return None
    remember(Path(chosen))
    return Path(chosen)
