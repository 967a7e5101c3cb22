"""A progress bar on a terminal, and an occasional line in a log."""

import datetime
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import rich.progress
from rich.console import Console

from screenaudit.audit.run import Progress
from screenaudit.results.wording import printable

FIRST_LINE_AFTER = 10.0  # Seconds: enough calls to tell how long the audit will take.
LINE_EVERY = 60.0


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    console = Console(stderr=True)
    bar = rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        "{task.completed:,.0f} of {task.total:,.0f} calls",
        rich.progress.TimeRemainingColumn(),
        "left",
        console=console,
        transient=True,
        refresh_per_second=2,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    tasks: dict[str, rich.progress.TaskID] = {}
    next_line, has_shown = FIRST_LINE_AFTER, False
    started: dict[str, float] = {}

    def show(progress: Progress) -> None:
        nonlocal next_line, has_shown
        if progress.readings and not has_shown:
            has_shown = True
            console.out("The first replies follow. If they are misread, press Ctrl-C.")
            for reading in progress.readings:
                console.out(printable(f"  {reading}"), highlight=False)
        step = printable(progress.job)
        if progress.job not in tasks:
            tasks[progress.job] = bar.add_task(step)
            started[progress.job], next_line = time.monotonic(), FIRST_LINE_AFTER
        bar.update(tasks[progress.job], completed=progress.done, total=progress.expected)
        elapsed = time.monotonic() - started[progress.job]
        if not console.is_terminal and elapsed > next_line and progress.done:
            next_line = elapsed + LINE_EVERY
            seconds = round(elapsed * max(0, progress.expected / progress.done - 1))
            console.out(
                f"{step}: {progress.done:,} of {progress.expected:,} calls, about "
                f"{datetime.timedelta(seconds=seconds)} left in this stage"
            )

    with bar:
        yield show
