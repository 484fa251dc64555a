"""File dialogs start where the user last worked, and never in the program's own folder."""

import re
from pathlib import Path

import platformdirs
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from gui import preferences
from gui.dialogs.question import ask

DATA_ENDINGS = "*.xlsx *.xlsm *.xls *.ods *.csv *.tsv *.txt *.ags"
DATA = f"Data ({DATA_ENDINGS});;All files (*)"
WORKBOOK = {".xlsx": "Excel workbook"}
SHEETS = WORKBOOK | {".csv": "CSV"}


def _folder() -> Path:
    folders = (*map(Path, preferences.recall("folder")), platformdirs.user_documents_path())
    return next(filter(Path.is_dir, folders), Path.home())


def remember(path: Path) -> None:
    """`path` is a file that was opened or saved."""
    preferences.keep("folder", path.absolute().parent)


def ask_what_to_open(parent: QWidget, title: str, kinds: str = DATA) -> Path | None:
    if not (chosen := QFileDialog.getOpenFileName(parent, title, str(_folder()), kinds)[0]):
        return None
    remember(Path(chosen))
    return Path(chosen)


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, title, str(_folder()))
    return Path(chosen) if chosen else None


def ask_where_to_save(
    parent: QWidget, suggested: Path | str, kinds: dict[str, str], title: str = "Save"
) -> Path | None:
    """Suggests a file, or a name without its ending. `kinds` describes each ending, the default first."""
    filters, default = {f"{name} (*{ending})": ending for ending, name in kinds.items()}, next(iter(kinds))
    if isinstance(suggested, str):
        suggested = _folder() / (re.sub(r'[\\/:*?"<>|]+', " ", suggested).strip() + default)
    chosen, kind = QFileDialog.getSaveFileName(parent, title, str(suggested), ";;".join(filters))
    if not chosen:
        return None
    path = Path(chosen).absolute()
    if path.suffix.lower() not in kinds:
        path = path.with_name(path.name + filters.get(kind, default))
        # The file dialog has asked only about the name as it was typed.
        if path.exists() and ask(parent, f'"{path.name}" already exists.', "Replace", "Cancel") != "Replace":
            return None
    remember(path)
    return path


def dropped(event: QDropEvent) -> Path | None:
    """The first file that is being dragged, if any is."""
    return next((Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()), None)
