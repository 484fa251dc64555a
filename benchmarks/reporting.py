"""The full report of a 1,200-row study with every model, and each explanation of `auto`.

    uv run python -m benchmarks.reporting

Training the study comes first, and takes most of the minute or so.
"""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import DATA, process_seconds, require_data
from engine import study
from engine.data.importing import import_table
from engine.data.screening import with_target
from engine.defaults import default_recipe
from engine.models import catalog
from engine.project.file import save
from engine.project.project import Project
from engine.recipe import ModelChoice
from engine.workers import Pool, use_one_thread

REPORT_SECONDS, REPORT_MEGABYTES, EXPLANATION_SECONDS = 5, 5, 3


def trained(pool: Pool) -> Project:
    table = import_table(DATA / "tables" / "guangzhou.csv")
    table = with_target(table, table.columns[-1].name)
    recipe = replace(default_recipe(table), models=tuple(map(ModelChoice, catalog.expand(["auto", "all"]))))
    return Project(table).with_new_study(study.run(table, recipe, pool=pool))


def time_report(project: Project, when: str) -> None:
    with TemporaryDirectory() as folder:
        saved, pdf = Path(folder, "study.rockcast"), Path(folder, "note.pdf")
        save(project, saved)
        seconds = process_seconds("main.py", "report", saved, "--out", pdf)
        megabytes = pdf.stat().st_size / 1e6
    print(
        f"rockcast report, {when}: {seconds:.2f} s ({seconds / REPORT_SECONDS:.2f} of the limit), "
        f"{megabytes:.2f} MB ({megabytes / REPORT_MEGABYTES:.2f} of the limit)"
    )


def time_explanations(project: Project, pool: Pool) -> Project:
    """From the click to the painted plot, in the real window, each with nothing computed beforehand."""
    from PySide6.QtCore import QEvent

    from gui.application import application, collect_garbage_on_this_thread
    from gui.window import Window

    app, kept = application(headless=True), project.study_named().explanations
    window = Window(pool)
    collect_garbage_on_this_thread(window)
    window.show()
    window.session.open(project)
    page = window.go("explain")
    page.topics.model.pick("auto")
    for name in page.gallery.names:
        if name.startswith("Drop one"):
            continue
        window.session.update(project)
        start = time.perf_counter()
        page.gallery.choose(name)
        while page.gallery.view.exhibit is None:
            app.processEvents()
            time.sleep(0.002)
        page.grab()
        seconds = time.perf_counter() - start
        share = (
            "not auto alone" if "all models" in name else f"{seconds / EXPLANATION_SECONDS:.2f} of the limit"
        )
        print(f"{name}: {seconds:.2f} s ({share})")
        assert window.session.study is not None
        kept = kept.with_answers(window.session.study.explanations.answers)
    window.session.open(None)
    window.close()
    window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return project.with_study(replace(project.study_named(), explanations=kept))


def main() -> None:
    require_data()
    use_one_thread()
    with Pool() as pool:
        project = trained(pool)
        result = project.study_named().result
        print(f"{len(result.samples):,} rows, {len(result.fitted)} models")
        explained = time_explanations(project, pool)
    time_report(project, "working out its explanations")
    time_report(explained, "with every explanation kept")


if __name__ == "__main__":
    main()
