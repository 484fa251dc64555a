"""What the Tunnel screen shows while the study has no drive: the ways to give it one."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine import examples
from engine.result import Result
from engine.tunnel import rates
from gui.widgets.basics import STRETCH, button, column, holder, label, row

_INVITATION = (
    "Give the ground ahead, and Rockcast forecasts the breakthrough date.\nA profile has columns From and To, or "
    "one chainage, and the model's inputs. Add columns such as “UCS min” and “UCS max” for ranges."
)

Action = Callable[[], object]


class Invitation(QWidget):
    def __init__(self, reuse: Action, use_example: Action, sources: Mapping[str, Action]) -> None:
        super().__init__()
        self.message = label(look="muted")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.reuse = button(
            "Use the last study's drive", reuse, "primary", "Its profile, calendar and scenarios."
        )
        self.example = button("Use the example's simulated profile", use_example, "primary")
        others = (button(*source) for source in sources.items())
        self._buttons = holder(row(STRETCH, self.reuse, self.example, *others, STRETCH))
        self.setLayout(column(STRETCH, self.message, self._buttons, STRETCH, spacing=14))

    def show_result(self, result: Result, reusable: bool) -> None:
        target, example = result.samples.target, examples.behind(result.source)
        is_rate = rates.could_be_rate(target)
        self.reuse.setVisible(reusable)
        self.example.setVisible(example is not None and example.profile is not None and not reusable)
        self._buttons.setVisible(is_rate)
        self.message.setText(
            _INVITATION
            if is_rate
            else f"This study predicts {target.label}, which is not a boring rate.\nTo forecast a drive, train on "
            "a penetration or advance rate in m/h, mm/min, m/day or mm/rev."
        )
