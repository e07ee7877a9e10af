from pathlib import Path

import pytest

import taxograft
from tests.conftest import SHARED_DATA
from tests.scripted import proposing

FILES = sorted(path for folder in ("real", "schemaorg") for path in (SHARED_DATA / folder).glob("*"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_every_real_file_is_expanded_with_no_options(file):
    out = Path(f"out{file.suffix}")
    model = proposing(lambda _: ["Zorbic widgets", "Quenlic gadgets"])
    result = taxograft.expand(file, model=model, validator="none", max_new=2, out=out)
    before, after = taxograft.load(file), taxograft.load(out)
    assert len(after) == len(before) + 2
    for proposal in result.passed:
        (id,) = after.named(proposal.label)
        assert list(after.parents(id)) == [proposal.parent_id]
