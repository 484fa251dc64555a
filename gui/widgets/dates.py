"""A date field with a calendar that suits the window's style."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QDateEdit


def date_field(pattern: str) -> QDateEdit:
    made = QDateEdit()
    made.setDisplayFormat(pattern)
    made.setCalendarPopup(True)
    calendar = made.calendarWidget()
    for day in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):
        calendar.setWeekdayTextFormat(day, QTextCharFormat())  # or they are pure red
    calendar.setMinimumSize(280, 220)  # its own guess clips the last row and column
    return made
