import numpy as np
import pytest


@pytest.fixture
def blank_vectors(monkeypatch):
    """The linker without its encoder: every word has the average vector."""
    from taxograft.text import linker
    from taxograft.text.weights import weights

    mean = np.array(weights()["space"]["mean"], dtype=np.float32)
    monkeypatch.setattr(linker, "word_vectors", lambda passage: np.tile(mean, (len(passage.tokens), 1)))


@pytest.fixture(autouse=True)
def no_tagger(marked_terms):
    """For every test here."""
