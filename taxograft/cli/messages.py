"""Words that several commands say."""

import shlex
import sys
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import typer

_FAILURES_SHOWN = 30


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def command_line(
    command: str, *files: Path | None, columns: Mapping[str, str] | None = None, **options: object
) -> str:
    """A next step, ready to paste."""
    flags = [(f"--{name.replace('_', '-')}", value) for name, value in options.items() if value]
    flags += (("--column", f"{role}={name}") for role, name in (columns or {}).items())
    words = ["taxograft", command, *filter(None, files), *chain.from_iterable(flags)]
    return shlex.join(map(str, words))


def invitation(noun: str, file: Path, workspace: Path | None) -> str:
    return f"To accept or reject each {noun}: {command_line('review', file, workspace=workspace)}"


def report_failures(failures: list[dict[str, Any]], noun: str) -> None:
    """Exit with 1 if there are any."""
    if failures:
        print(f"Failed: {len(failures):,}. The same command tries them again.", file=sys.stderr)
        for failure in failures[:_FAILURES_SHOWN]:
            print(" ", ": ".join(filter(None, (failure[noun], failure["error"]))), file=sys.stderr)
        raise typer.Exit(1)
