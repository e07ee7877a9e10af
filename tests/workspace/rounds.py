"""Files, runs and commands for tests that go over several rounds."""

from pathlib import Path

from typer.testing import CliRunner

import taxograft
from taxograft.cli.main import app
from taxograft.review.file_review import FileReview
from taxograft.workspace.location import local_workspace
from taxograft.workspace.store import Store
from tests.scripted import WordEmbedder, proposing

FOOD = "id,label,parent\n1,Food,\n2,Dairy,1\n3,Milk,2\n4,Fruit,1\n5,Apples,4\n6,Drinks,1\n7,Tea,6\n"
FOOD_PATHS = "Food > Dairy > Milk\nFood > Fruit > Apples\nFood > Drinks > Tea\n"
OFFERS = {"Dairy": ["Yogurt", "Butter", "Cream"], "Tea": ["Oolong"]}


def saved(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    saved(path, text.replace(old, new))


def expand(file, offers=OFFERS, **options):
    """As the command does it, unless `workspace` is given. Returns the labels that passed."""
    if "workspace" not in options:
        options["workspace"] = local_workspace(Path(file))
    # The reply cache does not know one scripted model from another, so the offers go into the prompt.
    settings = {"validator": "none", "depth": 1, "guidance": str(offers)[:900]} | options
    result = taxograft.expand(file, model=proposing(offers), embedder=WordEmbedder(), **settings)
    return {proposal.label for proposal in result.passed}


def opened(file):
    return FileReview(Path(file), Store(local_workspace(Path(file))))


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def concepts(file):
    """Each label's id and parent's label."""
    taxonomy = taxograft.load(file)
    return {c.label: (c.id, " ".join(taxonomy.labels(taxonomy.parents(c.id)))) for c in taxonomy}
