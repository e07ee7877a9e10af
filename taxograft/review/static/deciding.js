// The decisions on one proposal, and a concept of one's own.

import { chooseConcept } from "./chooser.js";
import { openDialog } from "./dialog.js";
import { isConcept, isHomeless, isWithin, rejectedAbove } from "./model.js";
import { answering, decideNow } from "./steps.js";
import { editTexts } from "./texts.js";
import { element, quoted, toast } from "./ui.js";

/** Whether a concept put under this node could be written. */
const canHold = (node) =>
  isConcept(node) || (["undecided", "accepted"].includes(node.state) && !node.synonymOf && !isHomeless(node));

function isBlocked(view, entry) {
  const rejected = rejectedAbove(entry);
  // That rejection may just have been taken back; the server knows.
  if (rejected && !view.saving.has(rejected.id)) {
    toast(`${quoted(rejected.label)} above it is rejected. Move ${quoted(entry.label)}, or accept that first.`, true);
  } else if (isHomeless(entry)) {
    toast(`The parent of ${quoted(entry.label)} is not in the file. Move it to keep it.`, true);
  } else {
    return false;
  }
  return true;
}

export const accept = (view, entry) => isBlocked(view, entry) || decideNow(view, `accept ${quoted(entry.label)}`, [entry], "accept");
export const reject = (view, entry) => decideNow(view, `reject ${quoted(entry.label)}`, [entry], "reject");
export const undecide = (view, entry) => decideNow(view, `undecide ${quoted(entry.label)}`, [entry], "undo");

function sender(view, { id }, decision) {
  const send = answering(view, () => view.selectedId === id && view.advance());
  return (name, details, refuse, chosen) => send(name, { decisions: [{ id, decision, ...details }] }, refuse, chosen);
}

const labelInput = (ariaLabel, value = "") => element("input", { value, ariaLabel, required: true, dir: "auto" });

export function rename(view, entry) {
  if (isBlocked(view, entry)) return;
  const input = labelInput("New name", entry.label);
  const send = sender(view, entry, "rename");
  openDialog(`Rename ${quoted(entry.label)}`, input, "Rename and accept", (refuse) =>
    send(`rename ${quoted(entry.label)} to ${quoted(input.value)}`, { label: input.value }, refuse),
  );
}

export function describe(view, entry) {
  if (entry.synonymOf) return toast("A synonym has no description of its own.", true);
  if (!isBlocked(view, entry)) editTexts(view, entry);
}

export function move(view, entry) {
  const { model } = view;
  const fits = (node) => node && canHold(node) && (node !== entry.parent || entry.synonymOf) && !isWithin(node, entry);
  const runnersUp = entry.evidence.filter(({ kind, about }) => kind === "runner-up" && model.nodes.has(about));
  const remarks = new Map(runnersUp.map(({ about, score }) => [model.nodes.get(about), `runner-up ${score?.toFixed(2) ?? ""}`]));
  const above = entry.parent.parent;
  const offered = [...remarks.keys(), above, entry.parent, ...entry.parent.children, ...(above?.children ?? model.roots)].filter(fits);
  const nodes = [...model.concepts, ...model.proposals].filter(fits);
  const send = sender(view, entry, "move");
  chooseConcept({ title: `Move ${quoted(entry.label)} under`, verb: "Move and accept", nodes, offered, remarks }, (parent, refuse) =>
    send(`move ${quoted(entry.label)} under ${quoted(parent.label)}`, { parent: parent.id }, refuse, parent),
  );
}

export function makeSynonym(view, entry) {
  const { model } = view;
  if (!model.holdsSynonyms) return toast("This file's format cannot hold synonyms.", true);
  const likely = model.find([entry.synonymOf, entry.duplicateOf, ...entry.nearest]);
  const offered = [...likely, entry.parent, ...entry.parent.children].filter(isConcept);
  const send = sender(view, entry, "synonym");
  chooseConcept({ title: `Make ${quoted(entry.label)} a synonym of`, verb: "Make synonym", nodes: model.concepts, offered }, (concept, refuse) =>
    send(`make ${quoted(entry.label)} a synonym of ${quoted(concept.label)}`, { synonym_of: concept.id }, refuse, concept),
  );
}

/** Beside the selected proposal or under it; under the selected concept. */
export function addOwn(view, node) {
  const parents = (node.state ? [node.parent, node] : [node]).filter(canHold);
  if (!parents.length) return toast("Select the concept to add it under.", true);
  const input = labelInput("Name");
  const radios = parents.map((parent, index) => element("input", { type: "radio", name: "parent", checked: index === 0 }));
  const choices = parents.map((parent, index) => element("label", {}, radios[index], `Under ${quoted(parent.label)}`));
  const send = answering(view, ({ first }) => view.select(view.model.nodes.get(first)));
  openDialog("Add a concept of your own", [input, choices], "Add", (refuse) => {
    const parent = parents[radios.findIndex((radio) => radio.checked)];
    const decisions = [{ decision: "add", label: input.value, parent: parent.id }];
    return send(`add ${quoted(input.value)} under ${quoted(parent.label)}`, { decisions }, refuse, parent);
  });
}
