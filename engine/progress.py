"""How long jobs report, and how they are stopped."""

from collections.abc import Callable

# Takes the share done (0–1) and a short phrase. It raises Cancelled to stop the job, so call it often.
Progress = Callable[[float, str], None]


def silent(share: float, message: str) -> None:
    """A progress callback for callers that do not watch."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a step that covers `start` to `end` of a larger job."""
    return lambda share, message: progress(start + (end - start) * share, message)
