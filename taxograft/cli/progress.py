"""A run's progress, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from taxograft.cli.messages import counted

_SHOWN_IN_LOG = 4


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:,.1f} h"


@contextmanager
def showing_progress(verb: str, noun: str) -> Iterator[Callable[[dict[str, Any]], None]]:
    """A listener that draws a bar on a terminal, and writes a line for each wave elsewhere."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn())
    bar = Progress(
        *columns, TimeRemainingColumn(), console=console, transient=True, speed_estimate_period=600
    )
    task = bar.add_task("Loading", total=None)
    last_status = ""

    def listen(event: dict[str, Any]) -> None:
        nonlocal last_status
        match event["event"]:
            case "plan":
                if event["concepts"]:
                    console.print(f"{verb} {counted(event['concepts'], noun)}.")
                if event["resumed"]:
                    console.print("Going on with the run that has this input and these settings.")
                elif event["changed"]:
                    console.print("The input or the settings have changed, so this is a new run.")
            case "notice":
                console.print(event["message"])
            case "interrupted":
                console.print("Stopping. The same command goes on from here.")
            case "status":
                bar.update(task, description=event["message"])
                topic = event["message"].partition(",")[0]
                if not console.is_terminal and topic != last_status:
                    console.print(f"{topic}.")
                last_status = topic
            case "progress":
                done = event["done"] + event.get("failed", 0)
                total = done + event["left"]
                if bar.tasks[task].total is None:
                    # What an earlier process did would otherwise count towards this one's speed.
                    bar.reset(task, completed=done)
                bar.update(task, description=verb, completed=done, total=total)
                latest = ", ".join(proposal["label"] for proposal in event["passed"][:_SHOWN_IN_LOG])
                if console.is_terminal:
                    bar.update(task, description=f"{verb}: {latest[:40]:40}" if latest else verb)
                elif done:
                    seconds = bar.tasks[task].time_remaining
                    left = f", about {duration(seconds)} left" if seconds else ""
                    failed = f", {event['failed']:,} failed" if event.get("failed") else ""
                    console.print(f"{done:,} of {total:,}{failed}{left}{': ' if latest else ''}{latest}")

    with bar if console.is_terminal else nullcontext():
        yield listen
