"""`taxograft train`."""

from typing import Any

from taxograft.cli.file_options import TaxonomyFile
from taxograft.cli.run_options import READING, with_options


@with_options(f"preset seed {READING}")
def train(file: TaxonomyFile, **options: Any) -> None:
    """Train the DistilRoBERTa classifier that `expand --validator classifier` will use."""
    from taxograft.cli.progress import showing_progress
    from taxograft.engine.resources import Resources
    from taxograft.settings import ExpandSettings

    settings = ExpandSettings.parse(options | {"validator": "classifier"})
    with showing_progress("Training", "step") as listener:
        resources = Resources(listener=listener)
        validation = resources.validation(resources.read(file, settings).taxonomy, settings)
        folder = getattr(validation.validator, "source", "")
        print(f"The classifier is in {folder}. Its threshold is {validation.threshold:.2f}.")
