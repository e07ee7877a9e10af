// The panel that says all that is known about the selected proposal or concept.

import { branch, family } from "./bulk.js";
import { evidence, signals } from "./evidence.js";
import { isHomeless, pathTo, rejectedAbove, waits } from "./model.js";
import { conflictCard, unclearPanel } from "./questions.js";
import { scoreBar } from "./rows.js";
import { texts } from "./texts.js";
import { button, chips, count, element, named, number, quoted, quotedPath, section, soft, trail } from "./ui.js";
import { STATE_NAMES } from "./view.js";

const standing = (node) => node.proposed.filter((entry) => entry.state !== "dropped");
const descendants = (node) => standing(node).flatMap((entry) => [entry, ...descendants(entry)]);
const text = (title, content) => (content ? section(title, element("p", {}, named(content))) : []);
const heading = (node) => [soft(trail(pathTo(node))), element("h2", {}, named(node.label))];

function notes(model, entry) {
  const { parent, state } = entry;
  const below = descendants(entry).length;
  const repeated = model.nodes.get(entry.duplicateOf);
  const rejected = rejectedAbove(entry);
  return [
    !entry.passed && `${state === "dropped" ? "Dropped" : "Had been dropped"}: ${entry.reason || "no reason given"}.`,
    repeated && repeated !== entry && `It repeats ${quotedPath([...pathTo(repeated), repeated.label])}.`,
    entry.removed && "It was written to the file, and then deleted by hand. Accept it to write it again.",
    entry.label !== entry.proposedLabel && `Renamed from ${quoted(entry.proposedLabel)}.`,
    entry.moved && `Moved from ${quotedPath(entry.proposedPath)}.`,
    entry.synonymOf && `${state === "synonym" ? "A synonym" : "Proposed as a synonym"} of ${quoted(parent.label)}, not a new concept.`,
    entry.synonymOf && !model.holdsSynonyms && "This file cannot hold synonyms. Move it to make it a concept.",
    state === "synonym" && !entry.synonymOf && "The concept that it is a synonym of is not in the file.",
    rejected && `${quoted(rejected.label)} above it is rejected. To keep this one, move it, or accept that first.`,
    waits(entry) && `It is not added until ${quoted(parent.label)} is.`,
    parent.candidates && `Held back until you say what became of ${quoted(parent.label)}, or move it.`,
    parent === model.homeless && `Proposed under ${quotedPath(entry.proposedPath) || "no concept"}, which is not in the file. Move it to keep it.`,
    below > 0 && state === "undecided" && `Rejecting it takes ${count(below, "proposal")} below it along.`,
  ].filter(Boolean);
}

function groupButtons(view, node, keys) {
  const group = (name, key, entries, title) =>
    button([name, element("small", {}, number(entries.length))], keys[key], { key, title, disabled: !entries.length });
  return [
    group("Family", "f", family(view, node), `Decide at once on the proposals ${node.state ? "beside it" : "directly under it"}`),
    group("Branch", "b", branch(view, node), `Decide at once on ${node.state ? "it and " : ""}all below it`),
    !node.missing && button("Add your own", keys.c, { key: "c" }),
  ];
}

// First in the panel, so that the buttons stay under the pointer from one proposal to the next.
const actions = (...rows) => element("div", { className: "actions" }, rows.map((row) => element("div", {}, row)));

function proposalPanel(view, entry, keys) {
  const { model } = view;
  const { parent, state } = entry;
  const action = (name, key, properties) => button(name, keys[key], { key, ...properties });
  const blocked = Boolean(rejectedAbove(entry)) || isHomeless(entry);
  const decisions = [
    action(state === "dropped" ? "Rescue" : "Accept", "a", { className: "primary", disabled: blocked }),
    action("Reject", "r", { className: "rejected" }),
    action("Rename", "e", { disabled: blocked }),
    action("Move", "m"),
    model.holdsSynonyms && action("Synonym", "s"),
    entry.decided && action("Undecide", "u"),
  ];
  return [
    actions(decisions, groupButtons(view, entry, keys)),
    heading(entry),
    element("div", { className: "summary" }, element("span", { className: "badge" }, STATE_NAMES[state]), scoreBar(entry)),
    entry.conflict && conflictCard(view, entry),
    notes(model, entry).map((note) => element("p", { className: "note" }, note)),
    text("Validator's note", entry.passed && entry.reason),
    texts(entry, keys.d),
    evidence(entry),
    text(`Definition of ${quoted(parent.label)}`, parent.definition),
    !entry.synonymOf && chips("Existing siblings", parent.children),
    !entry.synonymOf && chips("Proposed siblings", standing(parent).filter((other) => other !== entry && !other.synonymOf)),
    chips("Nearest existing concepts", [...new Set(model.find(entry.nearest).map((node) => node.label))].map((label) => ({ label }))),
    text("Proposed by", entry.madeBy.join(", ")),
    signals(entry),
  ];
}

const conceptPanel = (view, concept, keys) => [
  actions(groupButtons(view, concept, keys)),
  heading(concept),
  concept.missing && soft("The parents of these proposals are not in the file. Move those that you want to keep."),
  text("Definition", concept.definition),
  chips("Existing children", concept.children),
  chips("Proposed", standing(concept)),
];

export function detail(view, keys) {
  const node = view.selected;
  if (!node) return element("p", { className: "empty" }, "Nothing is selected.");
  const panel = node.state ? proposalPanel : node.candidates ? unclearPanel : conceptPanel;
  return element("article", { className: node.state ?? "" }, panel(view, node, keys));
}
