// What only the user can say: which of two decisions holds, and what became of a concept.

import { chooseConcept } from "./chooser.js";
import { pathTo } from "./model.js";
import { answering, decideNow } from "./steps.js";
import { button, chips, element, isolated, named, quoted, quotedPath, soft, trail } from "./ui.js";

const choice = (text, name, onclick) => element("div", { className: "pair" }, element("div", {}, text), button(name, onclick));

export function conflictCard(view, entry) {
  const side = ({ said, target }, name, decision) =>
    choice(`It was ${isolated(said)}${target ? ` (to ${quoted(target)})` : ""}.`, name, () =>
      decideNow(view, `settle ${quoted(entry.label)} as ${isolated(said)}`, [entry], decision),
    );
  const [standing, rival] = entry.conflict;
  const title = element("b", {}, "Two decisions differ. It is held back until you choose.");
  return element("div", { className: "card" }, title, side(standing, "Keep this", "keep"), side(rival, "Take this", "take"));
}

export function unclearPanel(view, { key, label, path, candidates, proposed }) {
  const { model } = view;
  const send = answering(view, () => view.select(view.model.unclear[0] ?? view.model.nodes.get(proposed[0]?.id)));
  const say = (concept, refuse = () => false) =>
    send(`${quoted(label)} ${concept ? `is now ${quoted(concept.label)}` : "was deleted"}`, { became: { [key]: concept?.id ?? null } }, refuse, concept);
  const offered = model.find(candidates);
  const choose = () => chooseConcept({ title: `${quoted(label)} is now`, verb: "It is this one", nodes: model.concepts, offered }, say);
  return [
    soft(trail(path.slice(0, -1))),
    element("h2", {}, `What became of ${quoted(label)}?`),
    element("p", {}, `The file has been edited, and ${quotedPath(path)} is no longer there. Your answer holds for all the proposals under it.`),
    element(
      "div",
      { className: "card" },
      offered.slice(0, 5).map((concept) => choice([named(concept.label), soft(trail(pathTo(concept)))], "It is this one", () => say(concept))),
      choice("It was renamed or moved", "Find it…", choose),
      choice("It is gone", "It was deleted", () => say(null)),
    ),
    chips("Proposed under it", proposed),
  ];
}
