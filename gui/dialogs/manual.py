"""The manual: the pages of docs/, read offline."""

from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from gui import theme
from gui.widgets.basics import having, row
from resources import ROOT

FOLDER = ROOT.parent / "docs"
# In the order of the work.
PAGES = (
    "tutorial",
    "importing",
    "data",
    "models",
    "auto",
    "validation",
    "papers",
    "explaining",
    "predicting",
    "projects",
    "forecast",
    "report",
    "command-line",
    "limits",
    "performance",
    "installing",
    "file-format",
    "architecture",
)
_PICTURE_WIDTH = 760


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: Any) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        picture = QImage(str(FOLDER / "pictures" / name.fileName()))
        width = round(min(_PICTURE_WIDTH * self.devicePixelRatioF(), picture.width()))
        scaled = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        scaled.setDevicePixelRatio(max(1, width / _PICTURE_WIDTH))
        return scaled


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        having(self, windowTitle="Rockcast manual")
        self.setWindowFlags(Qt.WindowType.Window)  # so that it can be minimised
        self.contents, self.browser = QListWidget(), _Browser(openLinks=False)
        self.contents.setProperty("look", "contents")
        self.contents.setFixedWidth(220)
        self.contents.setWordWrap(True)
        for name in PAGES:
            self.contents.addItem(
                (FOLDER / f"{name}.md").read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
            )
        self.contents.currentRowChanged.connect(self._show_page)
        self.browser.anchorClicked.connect(self._follow)
        layout = row(self.contents, self.browser)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self.resize(1090, 640)
        self.contents.setCurrentRow(0)

    def _follow(self, link: QUrl) -> None:
        if (name := link.fileName().removesuffix(".md")) in PAGES:
            self.contents.setCurrentRow(PAGES.index(name))

    def _show_page(self, index: int) -> None:
        self.browser.setMarkdown((FOLDER / f"{PAGES[index]}.md").read_text(encoding="utf-8"))
        document = self.browser.document()
        document.setDocumentMargin(18)
        cursor, block = QTextCursor(document), document.begin()
        cursor.beginEditBlock()
        # Qt sets Markdown with no room above headings or within tables.
        while block.isValid():
            form, place = block.blockFormat(), QTextCursor(block)
            code = form.hasProperty(QTextFormat.Property.BlockCodeLanguage)
            if not (code or place.currentTable() or place.currentList()):
                form.setTopMargin(20 if form.headingLevel() > 1 else 8)
                form.setBottomMargin(8)
                place.setBlockFormat(form)
            block = block.next()
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setCellPadding(5)
                look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                look.setBorderBrush(QColor(theme.current().line))
                table.setFormat(look)
        cursor.endEditBlock()
