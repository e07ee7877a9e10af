from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taxograft.errors import InputError
from taxograft.formats import from_inline
from taxograft.taxonomy import Concept, Taxonomy
from taxograft.taxonomy.masking import hide_families, hide_leaves
from taxograft.taxonomy.negatives import NEGATIVE_KINDS, Negatives


def numbered(size, edges):
    return Taxonomy((Concept(str(i), f"name {i}") for i in range(size)), ((str(a), str(b)) for a, b in edges))


graphs = st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=25).map(
    lambda e: numbered(12, e)
)
trees = st.lists(st.integers(0, 12), min_size=5, max_size=80).map(
    lambda picks: numbered(len(picks) + 1, ((pick % (i + 1), i + 1) for i, pick in enumerate(picks)))
)


@given(graphs)
def test_every_concept_is_walked_once_and_has_a_path_even_among_cycles(taxonomy):
    assert sorted(taxonomy.walk()) == sorted(concept.id for concept in taxonomy)
    for concept in taxonomy:
        path = taxonomy.path(concept.id)
        assert path[0] in taxonomy.roots()
        assert all(child in taxonomy.children(parent) for parent, child in pairwise(path))


@given(graphs)
def test_a_snapshot_holds_the_whole_taxonomy(taxonomy):
    assert Taxonomy.from_json(taxonomy.to_json()).fingerprint() == taxonomy.fingerprint()


@given(graphs | trees, st.integers(0, 9))
def test_no_negative_is_a_true_edge(taxonomy, seed):
    negatives, edges = Negatives(taxonomy, seed), set(taxonomy.edges())
    for edge in edges:
        assert edges.isdisjoint((wrong.parent, wrong.child) for wrong in negatives.around(*edge))


def test_all_six_kinds_of_negative_are_made():
    taxonomy = numbered(15, ((i // 2, i + 1) for i in range(14)))
    assert {wrong.kind for wrong in Negatives(taxonomy, 0).around("3", "7")} == set(NEGATIVE_KINDS)


@given(trees, st.integers(0, 9))
def test_masks_keep_their_rules(taxonomy, seed):
    mask = hide_leaves(taxonomy, seed)
    assert len(mask.hidden) <= 0.2 * len(taxonomy)
    assert not any(taxonomy.children(id) or id in mask.visible for id in mask.hidden)
    for parent, count in Counter(taxonomy.parents(id)[0] for id in mask.hidden).items():
        assert count <= 5
        assert mask.visible.children(parent)
    families = hide_families(taxonomy, seed)
    assert not any(families.visible.children(parent) for parent in families.hidden_by_parent())


def test_a_concept_is_found_by_label_or_path_and_choices_are_listed():
    shop = from_inline(["Shop > Hats > Women", "Shop > Shirts > Women"])
    assert shop.label(shop.resolve("hat")) == "Hats"
    assert shop.path_labels(shop.resolve("shirts>women")) == ["Shop", "Shirts", "Women"]
    with pytest.raises(InputError, match="Shop > Hats > Women; Shop > Shirts > Women"):
        shop.resolve("Women")
    with pytest.raises(InputError, match='Did you mean "Shirts"'):
        shop.resolve("Shorts")
