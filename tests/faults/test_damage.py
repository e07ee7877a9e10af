import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from taxograft.folders import cache_folder
from taxograft.models.index import VectorIndex
from tests.faults.scenes import SEED
from tests.scripted import WordEmbedder

WORKSPACE = Path("shop.txt.taxograft/workspace.sqlite")


def scramble(path):
    path.write_bytes(b"rubbish" * (path.stat().st_size // 7 + 1))


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 + 1])


def spoil_last_page(path):
    path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096)


def running(statement):
    def damage(path):
        with closing(sqlite3.connect(path)) as db:
            db.executescript(statement)

    return damage


@pytest.mark.parametrize("damage", [scramble, truncate, running("UPDATE replies SET value = '[\"Pu'")])
def test_a_damaged_reply_cache_is_rebuilt(server, expand, damage):
    expand()
    damage(next(cache_folder("replies").iterdir()))
    server.asked = []
    assert expand("--workspace", "second").code == 0
    assert expand("--workspace", "third").code == 0
    assert sorted(server.asked) == sorted(SEED)


def test_a_cache_that_cannot_be_written_is_done_without(expand):
    Path(os.environ["TAXOGRAFT_CACHE"], "replies").write_text("a file in the folder's place")
    assert expand().code == 0


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (scramble, "is damaged"),
        (truncate, "is damaged"),
        (spoil_last_page, "is damaged"),
        (running("DROP TABLE items"), "is damaged"),
        (running("UPDATE snapshots SET taxonomy = x'00'"), "is damaged"),
        (running("UPDATE proposals SET proposal = '{'"), "is damaged"),
        (running("PRAGMA user_version = 0"), "is damaged"),
        (running("PRAGMA user_version = 99"), "newer taxograft"),
    ],
)
def test_a_damaged_workspace_is_reported_and_left_as_it_is(expand, damage, complaint):
    expand()
    damage(WORKSPACE)
    before = WORKSPACE.read_bytes()
    outcome = expand()
    assert outcome.code == 1
    assert complaint in outcome.last_line
    assert WORKSPACE.read_bytes() == before


def texts(count):
    return [f"w{number % 40} x{number // 40}" for number in range(count)]


@pytest.mark.parametrize(
    ("count", "pattern"),
    [
        (30, "*/*/chroma.sqlite3"),
        (30, "*/*/*/*.bin"),
        (1100, "*/*/*/data_level0.bin"),
        (1100, "*/*/*/index_metadata.*"),
    ],
)
def test_a_damaged_index_is_rebuilt_without_embedding_again(count, pattern):
    VectorIndex(WordEmbedder(), texts(count))
    damaged = list(cache_folder("indexes").glob(pattern))
    assert damaged
    for path in damaged:
        scramble(path)
    embedder = WordEmbedder()
    assert VectorIndex(embedder, texts(count)).nearest(["w7 x0"], 1) == [[("w7 x0", pytest.approx(1, 1e-3))]]
    assert embedder.seen == []


@pytest.mark.parametrize("count", [30, 1100])
def test_a_sound_index_is_never_rebuilt(count, monkeypatch):
    VectorIndex(WordEmbedder(), texts(count))
    monkeypatch.setattr(VectorIndex, "_build", lambda _: pytest.fail("it was built again"))
    for _ in range(2):
        assert VectorIndex(WordEmbedder(), texts(count)).nearest(["w7 x0"], 1)[0][0][0] == "w7 x0"


def test_only_new_or_damaged_embeddings_are_made_again():
    VectorIndex(WordEmbedder(), texts(10))
    running("UPDATE embeddings SET value = zeroblob(512) WHERE rowid = 1")(
        next(cache_folder("embeddings").iterdir())
    )
    embedder = WordEmbedder()
    VectorIndex(embedder, texts(11))
    assert embedder.seen == ["w0 x0", "w10 x0"]
