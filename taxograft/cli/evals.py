"""`taxograft eval`"""

import typer

from taxograft.cli.eval_describe import describe
from taxograft.cli.eval_documents import placement, prose, triples
from taxograft.cli.eval_expansion import ablation, lite, masked, speed, validators
from taxograft.cli.eval_items import items
from taxograft.cli.study import study

eval_app = typer.Typer(help="Measure the method on a taxonomy.", no_args_is_help=True, rich_markup_mode=None)

eval_app.command()(masked)
eval_app.command()(ablation)
eval_app.command()(validators)
eval_app.command()(lite)
eval_app.command()(speed)
eval_app.command()(study)
eval_app.command()(triples)
eval_app.command()(prose)
eval_app.command()(placement)
eval_app.command()(items)
eval_app.command()(describe)
