"""Call a Python function with a command's options, and show what comes of it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from taxograft.cli.messages import report_failures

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
    report_failures(result.failures, nouns[1])
