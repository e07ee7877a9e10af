"""`extract` and `place` fail and stop as `expand` does."""

from pathlib import Path

import pytest

import taxograft
from tests.faults.scenes import SHOP, shop_file
from tests.scripted import ScriptedChat, WordEmbedder

DOCUMENTS = [{"id": name, "text": f"The {name} hums beside the boiler."} for name in ("pump", "fan", "valve")]


def test_extract_does_not_keep_a_useless_reply(server):
    def extract():
        return taxograft.extract(DOCUMENTS, model="ollama:tiny", read="all", embedder=WordEmbedder())

    server.always = {"text": "%%%"}
    assert len(extract().failures) == len(DOCUMENTS)
    server.always = {"text": "none"}
    assert extract().failures == []


def test_place_does_not_keep_a_useless_reply(server):
    def place():
        return taxograft.place(SHOP, ["Guard Dogs"], model="ollama:tiny", embedder=WordEmbedder())

    server.always = {"text": "%%%"}
    assert [failure["term"] for failure in place().failures] == ["Guard Dogs"]
    server.always = {"text": "1"}
    assert place().failures == []


def answering(answer, stop_at):
    def reply(prompt):
        if stop_at and stop_at in prompt:
            raise KeyboardInterrupt
        return answer

    return ScriptedChat(answer=reply)


def test_ctrl_c_in_extract_writes_the_finished_waves_and_the_next_call_goes_on():
    def extract(stop_at=None, **options):
        model = answering("pump | part-of | boiler", stop_at)
        options |= {"read": "all", "wave_size": 1, "embedder": WordEmbedder()}
        return taxograft.extract(DOCUMENTS, model=model, **options), len(model.prompts)

    with pytest.raises(KeyboardInterrupt):
        extract(stop_at="valve hums", out="out.json")
    assert "pump" in Path("out.json").read_text()
    assert extract() == (extract(workspace="unbroken")[0], 1)


def test_ctrl_c_in_place_writes_the_finished_waves_and_the_next_call_goes_on():
    def place(stop_at=None, **options):
        model = answering("1", stop_at)
        options |= {"wave_size": 1, "embedder": WordEmbedder()}
        return taxograft.place(file, ["Guard Dogs", "Box Kites"], model=model, **options), len(model.prompts)

    file = shop_file()
    with pytest.raises(KeyboardInterrupt):
        place(stop_at="Box Kites", out="out.txt")
    assert "Guard Dogs" in Path("out.txt").read_text()
    assert place() == (place(workspace="unbroken")[0], 1)
