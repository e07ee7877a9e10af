// The blind study: each generated concept is rated on the paper's criteria.

import { List } from "./list.js";
import { ask, byId, chips, element, inTurn, joinPath, meterPart, onKeys } from "./ui.js";

const list = new List(byId("cases"), drawRow);
let study;
let current;

const questions = (item) => item.concepts.flatMap((concept) => item.criteria.map((name) => [concept, name]));
const unanswered = (item) => questions(item).filter(([concept, name]) => !(name in concept.answers));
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
    element("span", { className: "label" }, item.path.at(-1)),
  );
}

function answer(concept, criterion, yes) {
  const item = current;
  const wasOpen = unanswered(item).length > 0;
  concept.answers[criterion] = yes;
  show((wasOpen && !unanswered(item).length && study.cases.find((other) => unanswered(other).length)) || item);
  inTurn(() =>
    ask("answer", { concept: concept.id, criterion, yes }).catch((error) => {
      delete concept.answers[criterion];
      show(item);
      throw error;
    }),
  );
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
    element("tr", {}, element("th", {}, concept.label), item.criteria.map((name) => cell(concept, name)));
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, element("th", {}, "Generated child"), item.criteria.map(heading))),
    element("tbody", {}, item.concepts.map(row)),
  );
}

function show(item) {
  current = item;
  list.reveal(study.cases.indexOf(item));
  const done = study.cases.filter((other) => !unanswered(other).length).length;
  byId("progress").textContent = `${done} of ${study.cases.length} cases done`;
  byId("meter").replaceChildren(meterPart("accepted", done / study.cases.length));
  byId("detail").replaceChildren(
    element("p", { className: "soft" }, joinPath(item.path.slice(0, -1))),
    element("h2", {}, item.path.at(-1)),
    ...chips("Existing children", labelled(item.children), Infinity),
    ...chips("Hidden children, which the system did not see", labelled(item.hidden)),
    form(item),
  );
}

const step = (direction) => show(study.cases[study.cases.indexOf(current) + direction] ?? current);
const answerNext = (yes) => unanswered(current).length && answer(...unanswered(current)[0], yes);

inTurn(async () => {
  study = await ask("state");
  byId("file").textContent = `Study · ${study.reviewer}`;
  list.show(study.cases);
  show(study.cases.find((item) => unanswered(item).length) ?? study.cases[0]);
  onKeys({ j: () => step(1), k: () => step(-1), y: () => answerNext(true), n: () => answerNext(false) });
});
