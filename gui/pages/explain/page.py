"""The Explain screen: why the models predict what they do. Each view is computed when first asked for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from engine.project.project import Study
from gui.exhibits.exhibit import Exhibit
from gui.pages.explain.answers import Answers
from gui.pages.explain.topics import Topics
from gui.pages.page import Page
from gui.session import Session
from gui.widgets.basics import button, label
from gui.widgets.gallery import Gallery, Topic
from gui.widgets.job_bar import JobBar


class ExplainPage(Page):
    needs_study = True

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Explain")
        self._study: Study | None = None
        self.gallery, self.answers = Gallery(session), Answers(session, self)
        self.topics = Topics(self.gallery, self.answers)
        self.compute = button("Compute", self._insist, "primary")
        self.header.addWidget(label("Model", "muted", wrap=False))
        self.header.addWidget(self.topics.model)
        self.gallery.view.offers.addWidget(self.compute)
        self.body.addWidget(self.gallery, 1)
        for runner in (self.answers.runner, self.answers.refits):
            self.body.addWidget(JobBar(runner))
            runner.busy_changed.connect(self._job_ended)
        session.selection_changed.connect(self._follow_selection)
        session.opened.connect(self._forget)

    def refresh(self) -> None:
        before, study = self._study, self.session.study
        assert study is not None
        self._study = self.topics.study = study
        if before is None or before.result is not study.result:
            self.topics.adopt()
            self.topics.point_at(self.session.selection)
            self.gallery.offer(
                [
                    replace(topic, make=partial(self._view, topic.make))
                    if isinstance(topic, Topic)
                    else topic
                    for topic in self.topics.all()
                ]
            )
        elif before is not study and self.gallery.view.exhibit is None:
            self.gallery.redraw()

    def _view(self, make: Callable[[], Exhibit | str]) -> Exhibit | str:
        self.answers.offered = None
        made = make()
        self.compute.setVisible(self.answers.offered is not None)
        return made

    def _insist(self) -> None:
        if self.answers.offered:
            self.answers.offered()
            self.gallery.redraw()

    def _job_ended(self, busy: bool) -> None:
        current = self._study is not None and self._study is self.session.study
        if not busy and current and self.gallery.view.exhibit is None:
            self.gallery.redraw()

    def _follow_selection(self) -> None:
        moved, topic = self._study and self.topics.point_at(self.session.selection), self.gallery.topic
        if moved and topic and self.topics.row in topic.controls:
            self.gallery.redraw()

    def _forget(self) -> None:
        self._study = None
        self.answers.forget()
