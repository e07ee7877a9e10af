"""An extraction run's working memory."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from taxograft.llms4ol.records import Record, read_records
from taxograft.models.index import VectorIndex
from taxograft.nodes.placement.filing import Filing
from taxograft.prompts.extraction import PAPER_RELATIONS
from taxograft.settings import ExtractSettings
from taxograft.taxonomy.labels import stems
from taxograft.taxonomy.merging import merge
from taxograft.taxonomy.triples import DEFAULT_RELATIONS, HIERARCHICAL, Triple, relation_key


class Extraction(Filing):
    settings_class = ExtractSettings
    settings: ExtractSettings
    plan: Any = None
    """What `propose` has yet to do."""

    @property
    def as_paper(self) -> bool:
        return self.settings.preset == "paper"

    @cached_property
    def challenge_task(self) -> Any:
        """ "A" or "B" where the documents are the challenge's records, and otherwise None."""
        return self.store.run(self.run_id).settings["task"]

    @cached_property
    def relations(self) -> tuple[str, ...]:
        usual = (
            PAPER_RELATIONS if self.as_paper else HIERARCHICAL if self.challenge_task else DEFAULT_RELATIONS
        )
        return tuple(self.settings.relations or usual)

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each wanted relation as the user wrote it, by its key."""
        return {relation_key(relation): relation for relation in self.relations}

    @cached_property
    def examples(self) -> dict[str, Record]:
        """By their text."""
        records = read_records(self.toolkit.path(self.settings.examples)) if self.settings.examples else []
        return {record.text: record for record in records if record.gold is not None}

    @cached_property
    def example_index(self) -> VectorIndex:
        return VectorIndex(
            self.toolkit.embedder_for(self.settings, self.settings.language), list(self.examples)
        )

    def triples(self) -> list[Triple]:
        """Those of every finished passage, kept and dropped, linked to the taxonomy's concepts."""
        groups: dict[str, list[Triple]] = defaultdict(list)
        items = [*self.store.items(self.run_id, "done"), *self.store.items(self.run_id, "failed")]
        for item in sorted(items, key=lambda item: item.id):
            # Each of the challenge's records is an ontology of its own.
            groups[item.id if self.challenge_task else ""] += (
                Triple(**data) for data in item.result["triples"]
            )
        as_given = self.as_paper or self.challenge_task == "B"
        triples = [triple for group in groups.values() for triple in (group if as_given else merge(group))]
        for triple in triples if len(self.taxonomy) else ():
            triple.subject_id = self._concept_named(triple.subject, triple.quote)
            triple.object_id = self._concept_named(triple.object, triple.quote)
        return triples

    def _concept_named(self, name: str, quote: str) -> str | None:
        """Of several, the one whose path has most in common with the quote, and then the highest."""
        taxonomy = self.taxonomy

        def fit(id: str) -> tuple[int, int]:
            path = taxonomy.path_labels(id)
            return len({stem for label in path[:-1] for stem in stems(label)} & set(stems(quote))), -len(path)

        named = taxonomy.named(name)
        return max(named, key=fit) if len(named) > 1 else next(iter(named), None)
