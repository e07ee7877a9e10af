import os
import shutil
import subprocess

import pytest
from huggingface_hub import snapshot_download

import taxograft
from taxograft.errors import ModelError
from taxograft.example import GROCERY
from tests.expansion.servers import free_port, missing, serving

pytestmark = pytest.mark.real

# The 135M model cannot keep to a list in a chat.
CHAT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


@pytest.fixture(scope="module")
def ollama_host(tmp_path_factory):
    program = shutil.which("ollama") or missing("ollama")
    folder, host = tmp_path_factory.mktemp("ollama"), f"127.0.0.1:{free_port()}"
    weights = snapshot_download(CHAT_MODEL, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    shutil.copytree(weights, folder / "weights")
    (folder / "weights" / "Modelfile").write_text("FROM .\n")
    environment = {"OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1", "OLLAMA_MODELS": str(folder / "models")}
    with serving([program, "serve"], f"http://{host}", folder, environment):
        create = [program, "create", "smol"]
        subprocess.run(
            create, cwd=folder / "weights", env=os.environ | environment, check=True, capture_output=True
        )
        yield host


def test_a_real_ollama_proposes_children(ollama_host, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ollama_host)
    result = taxograft.expand(GROCERY, model="ollama:smol", only=["Fruit", "Cheese"], depth=1, k=2)
    assert not result.failures
    assert {maker for proposal in result.proposals for maker in proposal.made_by} == {"ollama:smol"}
    # So small a model fails the test of a judge, and the ranker decides.
    assert result.passed and all("parent_cosine" in proposal.signals for proposal in result.passed)
    assert {p.label.removesuffix("s") for p in result.passed} & {
        "Orange",
        "Grape",
        "Mango",
        "Gouda",
        "Feta",
        "Parmesan",
        "Mozzarella",
    }


def test_a_model_that_it_lacks_names_the_remedy(ollama_host, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ollama_host)
    with pytest.raises(ModelError, match="ollama pull absent"):
        taxograft.expand(GROCERY, model="ollama:absent")
