"""What comes from a model hub works offline, and never runs as code."""

import json
from pathlib import Path

import pytest

from taxograft.errors import ModelError
from taxograft.models import hub
from taxograft.models.embeddings import embedder_for
from taxograft.models.loading import from_spec
from taxograft.models.pretrained import load_pretrained, weights_identity
from taxograft.settings import CLASSIFIER_BASE
from tests.faults.isolated import run_isolated, why_no_namespace
from tests.scripted import SMALLEST_MODEL

pytestmark = pytest.mark.real


def test_once_downloaded_a_run_needs_no_network_and_tries_none(tmp_path):
    if reason := why_no_namespace():
        pytest.skip(reason)
    from_spec(SMALLEST_MODEL).score([("Pets:", " dogs")])
    embedder_for(None).embed(["dogs"])
    assert run_isolated("tests.faults.offline", SMALLEST_MODEL, folder=tmp_path) == {
        "code": 0,
        "attempts": [],
    }


def test_a_models_own_code_runs_only_when_the_user_names_it(tmp_path, monkeypatch):
    from transformers import AutoConfig, dynamic_module_utils

    monkeypatch.setattr(dynamic_module_utils, "HF_MODULES_CACHE", str(tmp_path / "modules"))
    folder = tmp_path / "custom"
    folder.mkdir()
    config = {"model_type": "custom", "auto_map": {"AutoConfig": "own.OwnConfig"}}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "own.py").write_text(
        "from transformers import PretrainedConfig\n"
        "open('ran', 'w').close()\n"
        "class OwnConfig(PretrainedConfig):\n    model_type = 'custom'\n"
    )
    with pytest.raises(ModelError, match="TAXOGRAFT_TRUST_REMOTE_CODE"):
        from_spec(f"hf:{folder}")
    assert not Path("ran").exists()
    monkeypatch.setenv("TAXOGRAFT_TRUST_REMOTE_CODE", str(folder))
    load_pretrained(AutoConfig.from_pretrained, str(folder))
    assert Path("ran").exists()


def test_a_classifier_never_loads_from_a_pickle(tmp_path):
    import torch
    from transformers import AutoTokenizer, RobertaConfig, RobertaForSequenceClassification

    from taxograft.validators.classifier import Classifier

    sizes = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 4}
    network = RobertaForSequenceClassification(RobertaConfig(**sizes))
    network.save_pretrained(tmp_path)
    load_pretrained(AutoTokenizer.from_pretrained, CLASSIFIER_BASE).save_pretrained(tmp_path)
    Classifier(tmp_path)

    (tmp_path / "model.safetensors").unlink()
    torch.save(network.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(ModelError, match="safetensors"):
        Classifier(tmp_path)


def test_a_missing_folder_is_not_looked_for_on_the_hub(monkeypatch):
    monkeypatch.setattr(hub, "pinned", lambda name: pytest.fail("the hub was asked"))
    with pytest.raises(ModelError, match="no such folder"):
        from_spec("hf:./secret-project")


def test_new_weights_in_a_folder_do_not_get_the_old_ones_replies(tmp_path):
    (tmp_path / "model.safetensors").write_text("old")
    before = weights_identity(str(tmp_path))
    (tmp_path / "model.safetensors").write_text("newer")
    assert weights_identity(str(tmp_path)) != before
