"""The `taxograft` command. A command imports what it needs when it runs, so that `--help` is quick."""

import gc
import io
import signal
import sys

import typer

from taxograft.cli.apply import apply
from taxograft.cli.convert import convert
from taxograft.cli.describe import describe
from taxograft.cli.evals import eval_app
from taxograft.cli.example import example
from taxograft.cli.expand import expand
from taxograft.cli.extract import extract
from taxograft.cli.inspect import inspect
from taxograft.cli.mcp import mcp
from taxograft.cli.place import place
from taxograft.cli.refile import refile
from taxograft.cli.review import review
from taxograft.cli.train import train
from taxograft.errors import TaxograftError

app = typer.Typer(
    help="Grow a taxonomy with language models.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


app.command()(expand)
app.command()(extract)
app.command()(place)
app.command()(refile)
app.command()(train)
app.command()(inspect)
app.command()(convert)
app.command()(review)
app.command()(describe)
app.command()(apply)
app.command()(mcp)
app.command()(example)
app.add_typer(eval_app, name="eval")


def main() -> None:
    # A scheduler's request to stop is as good as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A large taxonomy is millions of lasting objects, which the collector would scan again and again.
    gc.set_threshold(100_000)
    # Redirected, Windows would write its code page, which lacks most of the world's letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except TaxograftError as error:
        message, code = str(error), error.exit_code
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        message, code = f"{error.strerror or error}{where}. Mend that, and run the same command again.", 1
    except MemoryError:
        message, code = "Out of memory. Use a smaller model, or fewer concepts with --under.", 1
    else:
        return
    print(f"taxograft: {message}", file=sys.stderr)
    sys.exit(code)
