"""`taxograft train`."""

from taxograft.cli.file_options import Columns, Language, TaxonomyFile, parse_columns
from taxograft.cli.run_options import Preset, Seed


def train(
    file: TaxonomyFile,
    preset: Preset = None,
    seed: Seed = None,
    language: Language = None,
    column: Columns = None,
) -> None:
    """Train the DistilRoBERTa classifier that `expand --validator classifier` will use."""
    from taxograft.cli.progress import showing_progress
    from taxograft.nodes.toolkit import Toolkit
    from taxograft.settings import ExpandSettings

    given = {"preset": preset, "seed": seed, "language": language, "columns": parse_columns(column)}
    settings = ExpandSettings.parse(given | {"validator": "classifier"})
    toolkit = Toolkit()
    taxonomy, _ = toolkit.taxonomy(file, settings)
    with showing_progress("Training", "step") as listen:
        checker = toolkit.checker(
            taxonomy, settings, report=lambda m: listen({"event": "status", "message": m})
        )
        folder = getattr(checker.validator, "source", "")
        print(f"The classifier is in {folder}. Its threshold is {checker.threshold:.2f}.")
