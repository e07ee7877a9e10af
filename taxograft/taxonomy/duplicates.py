"""Whether a name is already taken."""

from taxograft.taxonomy.hierarchy import Taxonomy
from taxograft.taxonomy.labels import exact_key, name_key


class Duplicates:
    def __init__(self, seed: Taxonomy, *, variants: bool, homonyms: bool = False) -> None:
        """With `variants`, synonyms, plurals and deprecated concepts count as well as exact repeats.

        With `homonyms`, any name may stand in another branch too.
        """
        self._homonyms = homonyms
        self._variants = variants
        self._deprecated = {name_key(concept.label) for concept in seed.deprecated} if variants else set()
        first_parents: dict[str, str | None] = {}
        self._repeated: set[str] = set()
        for concept in seed:
            parent = seed.main_parent(concept.id)
            if first_parents.setdefault(concept.label, parent) != parent:
                self._repeated.add(name_key(concept.label))

    def is_deprecated(self, label: str) -> bool:
        return name_key(label) in self._deprecated

    def claim(self, parent: str, label: str) -> tuple[str, str | None]:
        """Equal for two new names of which only one may be added."""
        key = name_key(label)
        within = parent if self._homonyms or key in self._repeated else None
        return key if self._variants else exact_key(label), within

    def twin(self, taxonomy: Taxonomy, parent: str, label: str) -> str | None:
        """The concept that `label` would repeat under `parent`.

        A name that the seed itself has under several parents may stand under one more.
        """
        twins = taxonomy.named(label)
        if not self._variants:
            twins = [id for id in twins if exact_key(taxonomy.label(id)) == exact_key(label)]
        if not twins:
            return None
        above = {parent, *taxonomy.ancestors(parent)}
        close = next((id for id in twins if id in above or parent in taxonomy.parents(id)), None)
        return close or (None if self._homonyms or name_key(label) in self._repeated else twins[0])
