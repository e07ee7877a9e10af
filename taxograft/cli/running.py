"""Call a Python function with a command's options, and show what comes of it."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from taxograft.cli.messages import counted, report_failures

if TYPE_CHECKING:
    from taxograft.api.results import Result


def run_command(
    function: Callable[..., "Result"], verb: str, nouns: tuple[str, str], show: Callable[[Any], None]
) -> None:
    """`nouns` name what is counted in the progress, and what may fail."""
    from taxograft.api.results import Interrupted
    from taxograft.cli.progress import showing_progress

    try:
        with showing_progress(verb, nouns[0]) as listener:
            result = function(listener=listener, as_command=True)
    except Interrupted as stopped:
        show(stopped.result)
        raise
    show(result)
    report_usage(result.usage)
    if any(stop["reason"].startswith("limit of tokens") for stop in result.stops):
        print(
            "Stopped at the limit of tokens. The same command goes on, with as many again.", file=sys.stderr
        )
    report_failures(result.failures, nouns[1])


def report_usage(usage: dict[str, int]) -> None:
    if calls := usage["calls"]:
        read, written = usage["input_tokens"], usage["output_tokens"]
        print(
            f"Used {counted(calls, 'call')}, with {read:,} tokens read and {written:,} written.",
            file=sys.stderr,
        )
