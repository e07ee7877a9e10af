// The blind study: each generated concept is rated on the paper's criteria.

import { ask, inTurn } from "./connection.js";
import { onKeys } from "./keys.js";
import { List } from "./list.js";
import { save } from "./saving.js";
import { byId, chips, element, meterPart, named, quoted, soft, trail } from "./ui.js";

const list = new List(byId("cases"), drawRow);
let study;
let current;

const questions = (item) => item.concepts.flatMap((concept) => item.criteria.map((name) => [concept, name]));
const unanswered = (item) => questions(item).filter(([concept, name]) => concept.answers[name] === undefined);
const labelled = (labels) => labels.map((label) => ({ label }));

function drawRow(item) {
  const done = !unanswered(item).length;
  return element(
    "div",
    {
      className: `row proposal ${done ? "accepted" : "undecided"}`,
      ariaSelected: String(item === current),
      onclick: () => show(item),
    },
    element("span", { className: "mark" }, done ? "✓" : "?"),
    element("span", { className: "label" }, named(item.path.at(-1))),
  );
}

const marked = () => byId("detail").querySelector(".current");

function answer(concept, criterion, yes) {
  const item = current;
  const wasOpen = unanswered(item).length > 0;
  const [markedConcept, markedCriterion] = unanswered(item)[0] ?? [];
  concept.answers[criterion] = yes;
  const next = (wasOpen && !unanswered(item).length && study.cases.find((other) => unanswered(other).length)) || item;
  // Someone who clicks their way through in another order is not scrolled away from their place.
  show(next, next !== item || (concept === markedConcept && criterion === markedCriterion));
  save(`${yes ? "yes" : "no"} to ${quoted(concept.label)}, ${study.criteria[criterion][0].toLowerCase()}`, async () => {
    try {
      await ask("answer", { concept: concept.id, criterion, yes });
      concept.saved[criterion] = yes;
    } catch (error) {
      concept.answers[criterion] = concept.saved[criterion];
      show(current);
      throw error;
    }
  });
}

function form(item) {
  const [nextConcept, nextCriterion] = unanswered(item)[0] ?? [];
  const choice = (concept, criterion, yes) =>
    element(
      "button",
      {
        className: yes ? "accepted" : "rejected",
        ariaPressed: String(concept.answers[criterion] === yes),
        onclick: () => answer(concept, criterion, yes),
      },
      yes ? "Yes" : "No",
    );
  const cell = (concept, criterion) => {
    const className = concept === nextConcept && criterion === nextCriterion ? "segments current" : "segments";
    const group = { className, role: "group", ariaLabel: `${concept.label}: ${study.criteria[criterion][0]}` };
    return element("td", {}, element("div", group, choice(concept, criterion, true), choice(concept, criterion, false)));
  };
  const heading = (name) => element("th", {}, study.criteria[name][0], element("small", {}, study.criteria[name][1]));
  const row = (concept) =>
    element("tr", {}, element("th", {}, named(concept.label)), item.criteria.map((name) => cell(concept, name)));
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, element("th", {}, "Generated child"), item.criteria.map(heading))),
    element("tbody", {}, item.concepts.map(row)),
  );
}

const context = ({ path, children, hidden }) =>
  element(
    "article",
    {},
    soft(trail(path.slice(0, -1))),
    element("h2", {}, named(path.at(-1))),
    chips("Existing children", labelled(children), Infinity),
    chips("Hidden children, which the system did not see", labelled(hidden), Infinity),
  );

function show(item, reveal = true) {
  const isNew = item !== current;
  current = item;
  list.reveal(study.cases.indexOf(item));
  const done = study.cases.filter((other) => !unanswered(other).length).length;
  byId("progress").textContent = `${done} of ${study.cases.length} cases done`;
  byId("meter").replaceChildren(meterPart("accepted", done / study.cases.length));
  byId("form").replaceChildren(form(item));
  if (isNew) {
    byId("case").replaceChildren(context(item));
    byId("case").scrollTop = byId("form").scrollTop = 0;
  }
  if (reveal) marked()?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

const step = (direction) => show(study.cases[study.cases.indexOf(current) + direction] ?? current);

/** A key answers only a question that is in sight. One that was scrolled away is brought back first. */
function answerMarked(yes) {
  if (!marked()) return;
  const { x, y, width, height } = marked().getBoundingClientRect();
  if (marked().contains(document.elementFromPoint(x + width / 2, y + height / 2))) answer(...unanswered(current)[0], yes);
  else show(current);
}

inTurn(async () => {
  study = await ask("state");
  byId("file").textContent = `Study · ${study.reviewer}`;
  for (const concept of study.cases.flatMap((item) => item.concepts)) concept.saved = { ...concept.answers };
  list.show(study.cases);
  show(study.cases.find((item) => unanswered(item).length) ?? study.cases[0]);
  onKeys({ j: () => step(1), k: () => step(-1) }, { y: () => answerMarked(true), n: () => answerMarked(false) });
});
