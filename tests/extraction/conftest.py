import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache


@pytest.fixture
def blank_vectors(monkeypatch):
    """The linker without its encoder: every word has the average vector."""
    from taxograft.text import linker
    from taxograft.text.weights import weights

    mean = np.array(weights()["space"]["mean"], dtype=np.float32)
    monkeypatch.setattr(linker, "word_vectors", lambda passage: np.tile(mean, (len(passage.tokens), 1)))


@pytest.fixture(scope="session")
def encoder():
    from taxograft.text.encoder import ENCODER

    if not isinstance(try_to_load_from_cache(ENCODER, "model.safetensors"), str):
        pytest.skip(f"{ENCODER} is not downloaded")


@pytest.fixture(autouse=True)
def no_tagger(marked_terms):
    """For every test here."""
