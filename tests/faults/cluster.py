"""Runs on a local Ray cluster. Started by `isolated.run_isolated`, since Ray looks up outside addresses."""

import json
import os
import signal
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import taxograft
from taxograft.errors import ModelError
from taxograft.models.protocol import ListItem, Usage
from tests.faults.isolated import assert_isolated
from tests.faults.scenes import names_under
from tests.items.shop import write_shop
from tests.scripted import WordEmbedder

TAXONOMY = [f"Shop > Aisle {a} > Shelf {a}{b}" for a in "BDG" for b in "xy"]


class ListModel:
    """Notes which processes it ran in. At the prompt with `fatal` in it, it does what `fate` names."""

    name = "lists"
    window, reply_limit, notice = 4096, 2048, ""

    def __init__(self, folder, fatal=None, fate="die once"):
        self.usage = Usage()
        self.folder, self.fatal, self.fate = folder, fatal, fate

    def count_tokens(self, text):
        return len(text) // 4

    def chat(self, prompts, **_):
        raise NotImplementedError

    def score(self, pairs, adapter=""):
        return [-1.0] * len(pairs)

    def continue_lists(self, prompts, **_):
        (self.folder / f"{os.getpid()}.process").touch()
        labels = [prompt.known[0] for prompt in prompts]
        if self.fatal in labels:
            self._meet_fate()
        self.usage.calls += len(prompts)
        return [[ListItem(name, -1.0) for name in names_under(label)] for label in labels]

    def _meet_fate(self):
        died = self.folder / "died"
        if self.fate == "raise":
            raise RuntimeError("out of\nmemory")
        if self.fate == "meet":
            while len(list(self.folder.glob("*.process"))) < 2:
                time.sleep(0.05)
        elif not died.exists():
            died.touch()
            os.kill(os.getpid(), signal.SIGKILL)


@contextmanager
def local_cluster(cpus):
    """Its address. The driver leaves it again, so that the product has to connect by itself."""
    assert_isolated()
    from ray.cluster_utils import Cluster

    head = {"num_cpus": cpus, "num_gpus": 0, "include_dashboard": False, "object_store_memory": 80 * 2**20}
    cluster = Cluster(initialize_head=True, head_node_args=head)
    try:
        yield cluster.address
    finally:
        import ray

        ray.shutdown()
        cluster.shutdown()


def expand(name, fatal=None, fate="die once", **settings):
    folder = Path(name).resolve()
    folder.mkdir()
    model = ListModel(folder, fatal, fate)
    try:
        result = taxograft.expand(
            TAXONOMY, model=model, validator="none", language="en", workspace=folder, **settings
        )
    except ModelError as error:
        return {"error": str(error)}
    processes = {int(path.stem) for path in folder.glob("*.process")}
    return {
        "result": repr(result),
        "workers": len(processes - {os.getpid()}),
        "died": (folder / "died").exists(),
    }


class NotingEmbedder(WordEmbedder):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def embed(self, texts):
        (self.folder / f"{os.getpid()}.embedded").write_text(str(len(texts)))
        return super().embed(texts)


def expand_items(**settings):
    """The embedder's workers must make room for the model's, since each takes all of the cluster."""
    (folder := Path("items").resolve()).mkdir()
    write_shop()
    options = {"model": ListModel(folder), "embedder": NotingEmbedder(folder), "workspace": folder}
    result = taxograft.expand("shop.txt", items="items.csv", **options, **settings)
    counts = [int(path.read_text()) for path in folder.glob("*.embedded") if int(path.stem) != os.getpid()]
    return {"embedded by workers": sum(counts), "groups": [p.evidence[0].count for p in result.proposals]}


if __name__ == "__main__":
    seen = {"alone": expand("alone"), "no cluster": expand("nowhere", ray="127.0.0.1:1")}
    with local_cluster(cpus=2) as address:
        seen["one"] = expand("one", ray=address)
        seen["items"] = expand_items(ray=address)
        seen["two"] = expand("two", "Shop", "meet", ray=address, ray_workers=2)
        seen["killed"] = expand("killed", "Aisle D", ray=address, ray_workers=2)
        seen["raising"] = expand("raising", "Aisle D", "raise", ray=address)
        with patch("taxograft.models.ray_workers._MOST_LOSSES", 1):
            seen["dying"] = expand("dying", "Aisle D", ray=address)
    print(json.dumps(seen))
