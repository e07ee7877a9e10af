"""The step, the command and the eval. The model is scripted, so only the logic is tested."""

from pathlib import Path

import fastobo
import pytest

import taxograft
from taxograft.describing.quoting import quoted_definition
from taxograft.evals import describing
from taxograft.prompts.describing import Term
from taxograft.taxonomy import Evidence
from tests.describing.scenes import DRAFTS, ONTOLOGY, applied, editor, expanded, texts
from tests.scripted import ScriptedChat, WordEmbedder


def drafting_prompts(model):
    return [prompt for prompt in model.prompts if "Existing entries:" in prompt]


def test_a_new_term_looks_like_its_neighbours_once_it_is_accepted():
    model = editor()
    result = expanded(model)
    assert texts(result.passed[0].details) == DRAFTS["prop root"]
    (prompt,) = drafting_prompts(model)
    assert "A root that is the main one." in prompt
    assert "X:" not in prompt
    assert "arises" not in result.written.read_text(encoding="utf-8")
    applied(accept_above=0)
    out = Path("out.obo").read_text(encoding="utf-8")
    name = result.passed[0].details[0].drafted_by
    assert out.removeprefix(ONTOLOGY).splitlines()[2:] == [
        "id: X:06",
        "name: prop root",
        'def: "A root (X:02) that arises from a stem and leaves a leaf scar." [taxograft:draft '
        f'"Drafted by a language model ({name}): label_es, definition, synonyms"]',
        'synonym: "raíz fúlcrea (Spanish, exact)" EXACT Spanish [taxograft:draft]',
        'synonym: "stilt root (exact)" EXACT [taxograft:draft]',
        "is_a: X:02 ! root",
    ]
    assert len(fastobo.loads(out)) == 6


@pytest.mark.parametrize(
    "options", [{"describe": False}, {"file": "x.txt", "content": "organ > root > taproot\norgan > leaf\n"}]
)
def test_nothing_is_asked_where_it_is_not_wanted(options):
    model = editor()
    assert [proposal.details for proposal in expanded(model, **options).passed] == [()]
    assert drafting_prompts(model) == []


@pytest.mark.parametrize(
    ("field", "text", "flaw"),
    [
        ("definition", "A root that is a prop root.", "circular"),
        ("definition", "A kind of root.", "circular"),
        ("definition", "Una raíz que nace del tallo y sostiene la planta sobre el suelo.", "wrong language"),
        ("definition", "A root that holds up a stem (Smith et al., 2004).", "citation"),
        ("definition", "A root (PO:0009005) that holds up a stem.", "citation"),
        ("definition", "A root that is the main one.", "another concept's definition"),
        ("label_es", "Tallos", "another concept's name"),
        ("label_es", "aerial root", "another concept's name"),
        ("label_es", "支柱根", "wrong language"),
    ],
)
def test_a_flawed_draft_is_left_out_and_the_run_says_why(field, text, flaw):
    events = []
    drafts = DRAFTS | {"prop root": DRAFTS["prop root"] | {field: text, "source": "doi:10.1/invented"}}
    result = expanded(editor(drafts, drafts), listener=events.append)
    (proposal,) = (proposal for proposal in result.passed if proposal.label == "prop root")
    assert texts(proposal.details).keys() == DRAFTS["prop root"].keys() - {field}
    (notice,) = (event["message"] for event in events if event["event"] == "notice")
    assert flaw in notice
    assert f"{field} (1)" in notice


def test_a_served_model_that_has_not_proved_strong_drafts_nothing():
    events, model = [], ScriptedChat(answer=lambda prompt: "prop root")
    result = expanded(model, validator="none", listener=events.append)
    assert [proposal.details for proposal in result.passed] == [()]
    assert "only a strong model" in str(events)


def test_describe_completes_own_rows_and_keeps_what_the_owner_wrote():
    Path("x.obo").write_text(ONTOLOGY, encoding="utf-8")
    Path("rows.csv").write_text("parent,label,definition\nroot,prop root,Mine.\nroot,aerial root,\n")
    broken = taxograft.describe("x.obo", "rows.csv", model=ScriptedChat(answer=str), validator="family")
    assert len(broken.failures) == 2
    model = editor()
    assert taxograft.describe("x.obo", model=model, validator="family").failures == []
    assert taxograft.describe("x.obo", model=model, validator="family").drafts == []
    assert len(model.prompts) == 1
    assert applied("rows.csv") == DRAFTS | {"prop root": DRAFTS["prop root"] | {"definition": "Mine."}}


def test_the_eval_hides_what_it_asks_for():
    Path("x.obo").write_text(ONTOLOGY, encoding="utf-8")
    model = editor({"taproot": {"label_es": "raíz principal"}, "stem": {"label_es": "caña"}})
    report = describing.describe(Path("x.obo"), model=model, validator="family", embedder=WordEmbedder())
    assert [(s.field, s.hidden, s.drafted, s.agreement) for s in report.scores] == [
        ("label_es", 3, 2, 0.5),
        ("definition", 3, 0, None),
    ]
    assert not any(hidden in model.prompts[0] for pair in report.pairs for hidden in pair.hidden)


@pytest.mark.parametrize(
    ("sentence", "definition"),
    [
        ("A prop root is an aerial root that holds up a stem.", "An aerial root that holds up a stem."),
        ("Prop roots are roots which hold up a stem.", "Roots which hold up a stem."),
        ("Prop roots are not roots that store food.", None),
        ("A prop root is a sight that amazes visitors.", None),
        ("The tip of a prop root is a root that grows fast.", None),
    ],
)
def test_only_a_defining_quote_gives_a_definition(sentence, definition):
    term = Term("prop root", ["root"], "X:02", [], quotes=[Evidence("quote", "", sentence, "notes/a.txt")])
    wanted = {"definition": definition, "source": "a.txt"} if definition else {}
    assert texts(quoted_definition(term)) == wanted
