"""Read the taxonomy, and start its run or go on with it."""

from typing import Any

from taxograft.nodes.state import ExpandState
from taxograft.nodes.toolkit import Toolkit
from taxograft.nodes.waves import open_run
from taxograft.settings import ExpandSettings
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.scope import concepts_in_scope
from taxograft.workspace.store import Item


def load(state: ExpandState, toolkit: Toolkit) -> dict[str, Any]:
    settings = ExpandSettings.parse(toolkit.admit(state.get("settings")))
    taxonomy, workspace = toolkit.taxonomy(state.get("taxonomy"), settings)
    return open_run("expand", settings, taxonomy, seed_items(taxonomy, settings), workspace) | {
        # The workspace has them now, and a checkpointer would save them again at every step.
        "taxonomy": f"{len(taxonomy)} concepts, in the workspace",
    }


def seed_items(taxonomy: Taxonomy, settings: ExpandSettings) -> list[Item]:
    scope = concepts_in_scope(taxonomy, settings.under, settings.only, expand_root=settings.expand_root)
    return [Item(id, f"{number:08}", {"level": 1}) for number, id in enumerate(scope)]
