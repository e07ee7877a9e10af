"""The `taxograft` command. A command imports what it needs when it runs, so that `--help` is quick."""

import sys

import typer

from taxograft.cli.apply import apply
from taxograft.cli.convert import convert
from taxograft.cli.evals import eval_app
from taxograft.cli.expand import expand
from taxograft.cli.inspect import inspect
from taxograft.cli.review import review
from taxograft.cli.train import train
from taxograft.errors import TaxograftError

app = typer.Typer(
    help="Grow a taxonomy with local language models.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def _commands() -> None:
    pass


app.command()(expand)
app.command()(train)
app.command()(inspect)
app.command()(convert)
app.command()(review)
app.command()(apply)
app.add_typer(eval_app, name="eval")


def main() -> None:
    try:
        app()
    except TaxograftError as error:
        print(f"taxograft: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
