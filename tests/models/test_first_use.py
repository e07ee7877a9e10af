"""A machine that has downloaded nothing, or only a part, gives the results of one that has everything."""

import json
import shutil

import numpy as np
import pytest
from huggingface_hub import constants, hf_hub_download
from transformers import AutoTokenizer

from taxograft import settings
from taxograft.errors import ModelError
from taxograft.folders import cache_folder
from taxograft.models import embeddings, hub
from taxograft.models.local import chat_model, network
from taxograft.models.local import model as local
from taxograft.models.pretrained import load_pretrained, weights_identity
from taxograft.taxonomy import Concept, Taxonomy
from taxograft.taxonomy.concepts import Name
from taxograft.text import encoder
from taxograft.text.passage import Passage
from taxograft.validators import classifier
from tests.scripted import SMALLEST_MODEL

BASE = settings.CLASSIFIER_BASE
SMALL = settings.ENGLISH_EMBEDDER


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    yield tmp_path / "hub"
    shutil.rmtree(tmp_path / "hub", ignore_errors=True)


def word_vectors(_):
    encoder._loaded.cache_clear()
    return encoder.word_vectors(Passage("Beagles are small hounds."))


def edge_scores(name):
    classifier.torch.manual_seed(0)
    return classifier.Classifier(name, num_labels=2)._scores([(["Pets"], "Dogs"), (["Pets"], "Lamps")])


def list_scores(name):
    return local.LocalModel(name, quantize=False).score([("Pets:", " dogs"), ("Pets:", " lamps")])


def vectors(name):
    return embeddings.SentenceEmbedder(name).embed(["dogs", "Käse und Brot"])


def by_the_library_alone(loader, name, weights=True, **options):
    return loader(name, **options)


@pytest.mark.real
@pytest.mark.parametrize(
    ("use", "modules", "name"),
    [
        (word_vectors, [encoder], encoder.ENCODER),
        (edge_scores, [classifier], BASE),
        (list_scores, [chat_model, network], "distilbert/distilgpt2"),
        (list_scores, [chat_model, network], SMALLEST_MODEL.removeprefix("hf:")),
        (vectors, [embeddings], SMALL),
        (vectors, [embeddings], settings.MULTILINGUAL_EMBEDDER),
        (vectors, [embeddings], settings.PLACEMENT_EMBEDDER),
    ],
)
def test_first_use_gives_a_warm_machines_results(empty_cache, monkeypatch, use, modules, name):
    identity = weights_identity(name)
    assert not list(empty_cache.glob("*/blobs/*"))
    first = use(name)
    assert not list(empty_cache.rglob("README.md"))
    with monkeypatch.context() as offline:
        offline.setattr(constants, "HF_HUB_OFFLINE", True)
        assert weights_identity(name) == identity
        np.testing.assert_array_equal(use(name), first)
    for module in modules:
        monkeypatch.setattr(module, "load_pretrained", by_the_library_alone)
    np.testing.assert_array_equal(use(name), first)


@pytest.mark.real
def test_a_cache_without_the_tokenizer_is_refused_offline_and_mended_online(empty_cache, monkeypatch):
    hf_hub_download(BASE, "config.json")
    with monkeypatch.context() as offline, pytest.raises(ModelError, match="vocabulary is missing"):
        offline.setattr(constants, "HF_HUB_OFFLINE", True)
        load_pretrained(AutoTokenizer.from_pretrained, BASE, weights=False)
    assert len(load_pretrained(AutoTokenizer.from_pretrained, BASE, weights=False)) == 50265
    assert not list(empty_cache.rglob("*.safetensors"))


@pytest.mark.real
def test_an_interrupted_download_is_never_used(empty_cache, monkeypatch):
    whole = vectors(SMALL)
    for file in ("modules.json", "tokenizer.json", "sentence_bert_config.json", "1_Pooling/config.json"):
        next(empty_cache.glob(f"*/snapshots/*/{file}")).unlink()
        with monkeypatch.context() as offline, pytest.raises(ModelError, match="can be reached"):
            offline.setattr(constants, "HF_HUB_OFFLINE", True)
            vectors(SMALL)
        np.testing.assert_array_equal(vectors(SMALL), whole)


@pytest.mark.real
def test_what_the_library_downloaded_by_itself_works_offline(empty_cache, monkeypatch):
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(SMALL)
    AutoTokenizer.from_pretrained(BASE)
    hf_hub_download(BASE, "config.json")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert vectors(SMALL.partition("/")[2]).shape == (2, 384)
    assert len(load_pretrained(AutoTokenizer.from_pretrained, BASE, weights=False)) == 50265


def test_only_one_copy_of_the_weights_is_wanted_and_no_code():
    wanted = ["config.json", "1_Pooling/config.json", "tokenizer.json", "model.safetensors"]
    others = ["README.md", "vocab.txt", "pytorch_model.bin", "tf_model.h5", "onnx/config.json", "train.py"]
    others += ["trainer_state.json", "model.fp16.safetensors", "checkpoint-5/model.safetensors"]
    assert hub.needed(wanted + others, weights=True, code=False) == wanted
    assert hub.needed(others, weights=True, code=True) == ["vocab.txt", "pytorch_model.bin", "train.py"]
    assert hub.needed(wanted, weights=False, code=False) == wanted[:-1]


@pytest.mark.real
@pytest.mark.parametrize("sound", [True, False])
def test_a_classifier_of_format_1_is_reused_unless_its_tokenizer_is_empty(monkeypatch, sound):
    from transformers import RobertaConfig, RobertaForSequenceClassification, RobertaTokenizer

    dog = Concept("b", "Dog", (Name("puppy", "narrow"), Name("Hund", "label", "de")), "A hound.")
    taxonomy = Taxonomy([Concept("a", "Pets"), dog], [("a", "b")], language="en")
    # The digest and the folder's name are those that version 0.1.0 gave.
    card = {"format": 1, "base": BASE, "taxonomy": "45581ffc6de0a42916a4ce2c", "seed": 0}
    folder = cache_folder("classifiers") / "07ade796ea05c6c73059fa11"
    sizes = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 4}
    RobertaForSequenceClassification(RobertaConfig(**sizes)).save_pretrained(folder)
    tokenizer = load_pretrained(AutoTokenizer.from_pretrained, BASE) if sound else RobertaTokenizer()
    tokenizer.save_pretrained(folder)
    (folder / "taxograft.json").write_text(json.dumps(card))

    def train(*_):
        raise InterruptedError

    monkeypatch.setattr(classifier, "training_batches", train)
    if sound:
        classifier.Classifier.for_taxonomy(taxonomy, 0)
    else:
        with pytest.raises(InterruptedError):
            classifier.Classifier.for_taxonomy(taxonomy, 0)
        assert not folder.exists()
