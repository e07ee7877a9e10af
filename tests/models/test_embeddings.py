import pytest

from taxograft.models.embeddings import embedder_for


@pytest.mark.real
def test_a_name_has_the_same_vector_alone_and_in_bulk():
    names = [f"aisle {number}" for number in range(1000)]
    embedder = embedder_for(None)
    cosines = (embedder.embed(names)[:10] * embedder.embed(names[:10])).sum(axis=1)
    assert cosines == pytest.approx(1, abs=1e-3)
