"""SmolLM2 135M in a real Ollama, and the file that Ollama makes of it in a real llama.cpp."""

import os
import shutil
import subprocess
from typing import Literal

import pytest
from pydantic import BaseModel

from taxograft.models import hub
from taxograft.models.loading import identity_of, language_model
from taxograft.models.protocol import ChatPrompt
from tests.expansion.servers import free_port, missing, serving
from tests.scripted import SMALLEST_MODEL

pytestmark = pytest.mark.real


class Verdict(BaseModel):
    answer: Literal["yes", "no"]


class Nested(BaseModel):
    verdict: Verdict


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    """Its address and its folder of models."""
    program = shutil.which("ollama") or missing("ollama")
    folder, host = tmp_path_factory.mktemp("ollama"), f"127.0.0.1:{free_port()}"
    weights = hub.download(SMALLEST_MODEL.removeprefix("hf:"), weights=True, code=False)
    shutil.copytree(weights, folder / "weights")
    (folder / "weights" / "Modelfile").write_text("FROM .\n")
    environment = {"OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1", "OLLAMA_MODELS": str(folder / "models")}
    with serving([program, "serve"], f"http://{host}", folder, environment):
        options = {"env": os.environ | environment, "check": True, "capture_output": True}
        subprocess.run([program, "create", "smol"], cwd=folder / "weights", **options)
        yield host, folder / "models"


def check_replies(model):
    prompt = ChatPrompt("Is a pug a dog? Answer in JSON.", schema=Nested)
    (whole,), (cut,) = model.chat([prompt], max_tokens=100), model.chat([prompt], max_tokens=4)
    assert whole.complete
    assert Nested.model_validate_json(whole.text)
    assert (cut.complete, cut.error) == (False, "")
    assert whole.text.startswith(cut.text)
    assert (model.usage.calls, model.notice) == (2, "")
    assert model.usage.input_tokens > 10 < model.usage.output_tokens


def test_ollama(ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ollama[0])
    model = language_model("ollama:smol")
    assert model.window == 8192
    assert len(identity_of("ollama:smol").split()[1]) == 64
    check_replies(model)


def test_llama_cpp(ollama, monkeypatch, tmp_path):
    program, port = shutil.which("llama-server") or missing("llama-server"), free_port()
    gguf = next(blob for blob in (ollama[1] / "blobs").iterdir() if blob.read_bytes()[:4] == b"GGUF")
    monkeypatch.delenv("OPENAI_API_BASE", raising=False)
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
    command = [program, "-m", gguf, "--host", "127.0.0.1", "--port", str(port), "-c", "6144", "-t", "1"]
    with serving(command, f"http://127.0.0.1:{port}/health", tmp_path, {}):
        model = language_model("openai:any-name")
        assert model.window == 6144
        assert gguf.name in identity_of("openai:any-name")
        check_replies(model)
