"""Read the taxonomy, and start its run or go on with it."""

from typing import Any
from uuid import uuid4

from taxograft.nodes.progress import report
from taxograft.nodes.state import ExpandState
from taxograft.nodes.toolkit import Toolkit
from taxograft.settings import ExpandSettings
from taxograft.taxonomy import Taxonomy
from taxograft.taxonomy.scope import concepts_in_scope
from taxograft.workspace.store import Item, Store


def load(state: ExpandState, toolkit: Toolkit) -> dict[str, Any]:
    settings = ExpandSettings.parse(toolkit.admit(state.get("settings")))
    taxonomy, workspace = toolkit.taxonomy(state.get("taxonomy"), settings)
    items = seed_items(taxonomy, settings)
    store = Store(workspace)
    earlier = {run.id for run in store.runs() if run.kind == "expand" and run.waves}
    run = store.open_run("expand", settings.essentials(), taxonomy, items)
    report(
        "plan",
        run_id=run.id,
        concepts=len(items),
        resumed=run.waves > 0,
        changed=bool(earlier) and run.id not in earlier,
    )
    return {
        "run_id": run.id,
        "workspace": str(workspace.resolve()),
        "session": uuid4().hex,
        "resolved": settings.model_dump(mode="json"),
        "wave": run.waves,
        # The workspace has them now, and a checkpointer would save them again at every step.
        "taxonomy": f"{len(taxonomy)} concepts, in the workspace",
    }


def seed_items(taxonomy: Taxonomy, settings: ExpandSettings) -> list[Item]:
    scope = concepts_in_scope(taxonomy, settings.under, settings.only, expand_root=settings.expand_root)
    return [Item(id, f"{number:08}", {"level": 1}) for number, id in enumerate(scope)]
