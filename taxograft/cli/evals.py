"""`taxograft eval`"""

import typer

from taxograft.cli.study import study

eval_app = typer.Typer(help="Measure the method on a taxonomy.", no_args_is_help=True, rich_markup_mode=None)

eval_app.command()(study)
