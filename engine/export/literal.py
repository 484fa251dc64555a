"""The user's words in a workbook: characters that XML can hold, and never a formula."""

import re
import unicodedata
from typing import Any

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def filled(cell: Any, value: Any) -> Any:
    """An openpyxl cell, now holding `value`. Text that starts like a formula or an error stays text."""
    cell.value = NOT_IN_XML.sub("\ufffd", value) if isinstance(value, str) else value
    if cell.data_type in ("f", "e"):
        cell.data_type, cell.quotePrefix = "s", True
    return cell


def text_width(text: str) -> int:
    """In a column's units, of which a Chinese character takes two."""
    return sum(2 if unicodedata.east_asian_width(sign) in "WF" else 1 for sign in text)
