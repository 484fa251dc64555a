"""A date field with a calendar that suits the window's style."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QTextCharFormat
from PySide6.QtWidgets import QDateEdit


class DateField(QDateEdit):
    def __init__(self, pattern: str) -> None:
        super().__init__()
        self.setDisplayFormat(pattern)
        self.setCalendarPopup(True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        calendar = self.calendarWidget()  # not before: it is slow to make
        for day in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):
            calendar.setWeekdayTextFormat(day, QTextCharFormat())  # or they are pure red
        calendar.setMinimumSize(280, 220)  # its own guess clips the last row and column
        super().mousePressEvent(event)
