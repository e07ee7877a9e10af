import json

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect
from typer.testing import CliRunner

from taxograft.cli.study import study as study_command
from taxograft.errors import InputError
from taxograft.evals.study import expanders, fleiss_kappa, panel, prepare, report, sample_parents
from taxograft.review.study import Study
from taxograft.review.study_page import StudyPage
from taxograft.taxonomy.masking import hide_leaves
from taxograft.workspace.store import Store
from tests.review.browsing import hold, press, serving, visit
from tests.review.scenes import propose, tree
from tests.scripted import WordEmbedder, proposing

TAXONOMY = tree(f"All > Group {group} > Item {group}-{item}" for group in range(20) for item in range(3))


def system(*labels):
    return lambda visible, parents: [
        propose(visible, parent, label) for parent in parents for label in labels
    ]


SYSTEMS = {"alpha": system("Good", "Bad"), "beta": system("Good")}


@pytest.fixture
def study():
    study = Study(Store("study"))
    prepare(study, TAXONOMY, SYSTEMS, seed=1)
    return study


def answer_all(study, reviewer, says):
    page = StudyPage(study, reviewer)
    for case in page.state()["cases"]:
        for concept in case["concepts"]:
            for criterion in case["criteria"]:
                page.answer({"concept": concept["id"], "criterion": criterion, "yes": says(concept["label"])})


def test_a_fifth_of_the_eligible_parents_is_shared_by_all_systems(study):
    parents = sample_parents(hide_leaves(TAXONOMY, 1), 1)
    assert len(parents) == 4 and all(parent.count(">") == 1 for parent in parents)
    assert sorted((c.system, " > ".join(c.path)) for c in study.cases) == sorted(
        (name, parent) for name in SYSTEMS for parent in parents
    )
    assert {(bool(c.hidden), len(c.criteria)) for c in study.cases} == {(True, 5), (False, 3)}
    assert all(len(c.children) + len(c.hidden) == 3 for c in study.cases)


def test_reviewers_see_no_system_and_no_other_answer_each_in_their_own_order(study):
    answer_all(study, "Ann", lambda label: True)
    ann, bob = (StudyPage(study, name).state() for name in ("ann ", "Bob"))
    assert ann["reviewer"] == "Ann"
    assert not any(word in json.dumps(bob) for word in ("alpha", "beta", "Ann", "true"))
    assert [case["path"] for case in ann["cases"]] != [case["path"] for case in bob["cases"]]


def test_majorities_and_agreement_of_scripted_answers(study):
    answer_all(study, "Ann", lambda label: label == "Good")
    answer_all(study, "Bob", lambda label: True)
    assert report(study)["systems"]["alpha"]["HC"] == {"share": 0.5, "concepts": 8, "ties": 4}
    answer_all(study, "Cat", lambda label: label == "Good")
    result = report(study)
    assert result["systems"]["alpha"]["NR"] == {"share": 0.5, "concepts": 8, "ties": 0}
    assert result["systems"]["beta"]["SR"]["concepts"] == sum(bool(c.hidden) for c in study.cases) // 2
    # Votes of 3:0 twice for each 1:2 agree in 7/9 of pairs, against 53/81 by chance.
    assert result["kappa"]["all"] == pytest.approx(5 / 14)


def test_an_answer_under_a_mistyped_name_changes_no_figure(study):
    answer_all(study, "Ann", lambda label: label == "Good")
    answer_all(study, "Bob", lambda label: True)
    before = report(study)
    study.record("Anne", next(iter(study.cases[0].concepts)), "HC", False)
    assert report(study) == before | {"reviewers": before["reviewers"] | {"Anne": 1}}
    assert before["panel"] == ["Ann", "Bob"] and before["answered_by_all"] == before["questions"]


def test_a_reviewer_who_has_nearly_finished_is_counted():
    assert panel({"Ann": set(range(10)), "Bob": set(range(9)), "Bbo": {9}}) == ["Ann", "Bob"]
    assert panel({}) == []


def test_a_page_left_open_cannot_answer_a_study_prepared_later(study):
    left_open = StudyPage(study, "Ann")
    concept = left_open.state()["cases"][0]["concepts"][0]["id"]
    later = Study(Store("study"))
    prepare(later, TAXONOMY, {"gamma": system("Other", "Else", "More")}, seed=1)
    for page in (left_open, StudyPage(later, "Ann")):
        with pytest.raises(InputError, match="study"):
            page.answer({"concept": concept, "criterion": "HC", "yes": True})
    assert later.answers() == {}


def test_answers_given_while_another_study_is_prepared_keep_their_study(study):
    def slow_system(visible, parents):
        study.record("Ann", next(iter(study.cases[0].concepts)), "HC", True)
        return system("Other")(visible, parents)

    with pytest.raises(InputError, match="another study"):
        prepare(Study(Store("study")), TAXONOMY, {"gamma": slow_system}, seed=1)
    assert report(Study(Store("study")))["systems"]["alpha"]["HC"]["concepts"] == 1


def test_answers_are_checked_and_never_lost_to_another_study(study):
    novel = next(case for case in study.cases if not case.hidden)
    concept = next(iter(novel.concepts))
    for wrong in [(concept, "ER", True), (concept, "HC", "yes"), ("nothing", "HC", True), ([], {}, True)]:
        with pytest.raises(InputError):
            study.record("Ann", *wrong)
    study.record("Ann", concept, "HC", True)
    prepare(study, TAXONOMY, SYSTEMS, seed=1)
    with pytest.raises(InputError, match="another study"):
        prepare(study, TAXONOMY, SYSTEMS, seed=2)
    assert report(Study(Store("study")))["reviewers"] == {"Ann": 1}


def test_systems_expand_the_sampled_parents_without_seeing_what_is_hidden(tmp_path):
    model = proposing(lambda parent: [f"Novelty of {parent}"])
    options = {"model": model, "embedder": WordEmbedder(), "validator": "none"}
    study = Study(Store("study"))
    prepare(
        study, TAXONOMY, expanders(["scripted"], ["default", "paper"], 1, tmp_path / "study", **options), 1
    )
    assert [case.system for case in study.cases] == ["scripted (default)"] * 4 + ["scripted (paper)"] * 4
    assert all(list(case.concepts.values()) == [f"Novelty of {case.path[-1]}"] for case in study.cases)
    hidden = [label for case in study.cases for label in case.hidden]
    assert hidden and not any(label in prompt for label in hidden for prompt in model.prompts)


def test_the_command_reports_the_votes(review):
    command = typer.Typer()
    command.command()(study_command)

    def run(*options):
        return CliRunner().invoke(command, ["shop.txt", *options], catch_exceptions=False).stdout

    with pytest.raises(InputError, match="no study"):
        run()
    study = Study(Store(review.store.folder / "study"))
    prepare(study, TAXONOMY, SYSTEMS, seed=1)
    assert "no answers yet" in run()
    for reviewer in ("Ann", "Bob"):
        answer_all(study, reviewer, lambda label: label == "Good")
    assert run().splitlines()[1].split()[:3] == ["alpha", "0.50", "(8)"]
    assert json.loads(run("--json"))["kappa"]["all"] == 1
    study.record("Bbo", next(iter(study.cases[0].concepts)), "HC", True)
    assert "answered by Ann, Bob." in run() and "Bbo 1 (too few to count yet)" in run()


def test_kappa_is_undefined_for_one_rater_or_one_answer():
    assert fleiss_kappa([]) is fleiss_kappa([(1, 0), (0, 1)]) is fleiss_kappa([(3, 0), (3, 0)]) is None


@given(st.lists(st.tuples(st.booleans(), st.booleans()), max_size=30))
def test_kappa_of_two_raters_is_scotts_pi(pairs):
    pairs = [*pairs, (True, True), (False, False)]
    agreed = sum(first == second for first, second in pairs) / len(pairs)
    yes = sum(map(sum, pairs)) / (2 * len(pairs))
    counts = [(sum(pair), 2 - sum(pair)) for pair in pairs]
    assert fleiss_kappa(counts) == pytest.approx(1 - (1 - agreed) / (2 * yes * (1 - yes)))


@pytest.mark.real
def test_the_page_collects_answers_by_key_and_by_click(page, study):
    questions = report(study)["questions"]
    with serving(StudyPage(study, "Ann").server()) as url:
        visit(page, url)
        page.get_by_role("button", name="No", exact=True).first.click()
        press(page, "y" * (questions - 1))
        visit(page, url)
        expect(page.locator("#progress")).to_have_text("8 of 8 cases done")
    assert sorted(votes["Ann"] for votes in study.answers().values()) == [False] + [True] * (questions - 1)


@pytest.mark.real
def test_a_key_answers_only_a_marked_question_that_is_in_sight(page):
    study = Study(Store("study"))
    prepare(study, TAXONOMY, {"alpha": system(*(f"Kind {n}" for n in range(12)))}, seed=1)
    page.set_viewport_size({"width": 900, "height": 560})
    marked = page.locator(".current")
    with serving(StudyPage(study, "Ann").server()) as url:
        visit(page, url)
        press(page, "y" * 33)
        expect(marked).to_be_in_viewport(ratio=1)
        expect(page.locator("#case h2")).to_be_in_viewport()
        page.locator("#form").evaluate("pane => pane.scrollTo(0, 0)")
        expect(marked).not_to_be_in_viewport()
        press(page, "n")
        expect(marked).to_be_in_viewport(ratio=1)
        hold(page, "y")
    assert [votes["Ann"] for votes in study.answers().values()] == [True] * 34
