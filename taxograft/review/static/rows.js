// One row of the review list.

import { pathTo, waits } from "./model.js";
import { element, meterPart, named, number, trail } from "./ui.js";

const MARKS = { undecided: "+", accepted: "✓", rejected: "✕", synonym: "=", dropped: "–" };

export function scoreBar({ score, state }) {
  if (score === null) return element("span", { className: "score" }, "unscored");
  const meter = element("div", { className: "meter" }, meterPart(state, score));
  return element("span", { className: "score", title: "Score" }, meter, score.toFixed(2));
}

function remark(node) {
  if (node.candidates) return "what became of it?";
  if (node.conflict) return "conflict";
  if (node.state === "dropped") return node.reason;
  if (node.removed) return "deleted by hand";
  if (waits(node)) return "waits for its parent";
  return node.synonymOf && "synonym";
}

function tally({ total, undecided }) {
  const text = undecided > 0 && undecided < total ? `${number(undecided)} of ${number(total)} left` : number(total);
  const title = `${number(undecided)} undecided of ${number(total)} listed below`;
  return total > 0 && element("span", { className: undecided ? "tally undecided" : "tally", title }, text);
}

export function drawRow(view, row) {
  const { node, depth, wanted, branches, flat } = row;
  const folded = view.folded.has(node.id);
  const fold = (event) => {
    event.stopPropagation();
    view.fold(node);
  };
  const mark = view.saving.has(node.id) ? "…" : node.conflict ? "!" : node.state === "undecided" && node.synonymOf ? "=" : MARKS[node.state];
  const drawn = element(
    "div",
    {
      className: wanted ? `row proposal ${node.state}` : "row context",
      ariaLevel: depth + 1,
      ariaSelected: String(node.id === view.selectedId),
      ariaExpanded: branches ? String(!folded) : null,
      onclick: () => view.select(node),
    },
    !flat && element("span", { className: "caret", onclick: branches ? fold : null }, branches && (folded ? "▸" : "▾")),
    wanted && element("span", { className: "mark" }, mark),
    element("span", { className: "label" }, named(node.label)),
    (!wanted || folded) && tally(row),
    element("small", {}, named(remark(node) || ""), flat && [remark(node) && " · ", trail(pathTo(node))]),
    wanted && scoreBar(node),
  );
  drawn.style.setProperty("--depth", depth);
  return drawn;
}
