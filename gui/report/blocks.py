"""What a report is made of, besides the screens' exhibits. Every string is printed as it stands."""

from dataclasses import dataclass

from gui.exhibits.exhibit import Exhibit


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2
    numbered: bool = True


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Lead:
    """The sentence that the reader should take away. Any further lines support it."""

    text: str


@dataclass(frozen=True)
class Bullets:
    items: tuple[str, ...]


@dataclass(frozen=True)
class Facts:
    title: str  # of its tab in a workbook
    pairs: tuple[tuple[str, str], ...]
    note: str = ""


@dataclass(frozen=True)
class Contents:
    """The table of contents."""


Block = Heading | Paragraph | Lead | Bullets | Facts | Contents | Exhibit
