// The panel that says all that is known about one proposal.

import { chips, count, element, joinPath, meterPart } from "./ui.js";

export const STATE_NAMES = {
  undecided: "Undecided",
  accepted: "Accepted",
  synonym: "Synonym",
  rejected: "Rejected",
  dropped: "Dropped",
};

export function scoreBar(entry) {
  const meter = element("div", { className: "meter" }, meterPart(entry.state, entry.score));
  return element("span", { className: "score", title: "Score" }, meter, entry.score.toFixed(2));
}

const descendants = (node) => node.proposed.filter((e) => e.state !== "dropped").flatMap((e) => [e, ...descendants(e)]);

function notes(model, entry) {
  const { parent, state } = entry;
  const below = descendants(entry).length;
  const repeated = model.nodes.get(entry.duplicateOf);
  return [
    !entry.passed && `${entry.decided ? "Had been dropped" : "Dropped"}: ${entry.reason || "no reason given"}.`,
    repeated && repeated !== entry && `It repeats ${joinPath([...model.path(repeated), repeated.label])}.`,
    entry.label !== entry.proposedLabel && `Renamed from “${entry.proposedLabel}”.`,
    entry.moved && `Moved from ${joinPath(entry.proposedPath)}.`,
    state === "synonym" && `A synonym of “${model.nodes.get(entry.synonymOf)?.label ?? "a removed concept"}”.`,
    entry.rejectedAbove && `Rejected with “${parent.label}”. Move it to keep it.`,
    state === "accepted" && parent.state && parent.state !== "accepted" && `Waits for “${parent.label}” to be accepted.`,
    parent === model.homeless && `Proposed under ${joinPath(entry.proposedPath) || "no concept"}. Move it to keep it.`,
    below > 0 && state === "undecided" && `Rejecting it takes ${count(below, "proposal")} below it along.`,
  ].filter(Boolean);
}

function buttons(model, entry, actions) {
  const button = (text, key, properties = {}) =>
    element("button", { onclick: actions[key], ...properties }, `${text} `, element("kbd", {}, key));
  return [
    button(entry.state === "dropped" ? "Rescue" : "Accept", "a", { className: "primary" }),
    button("Reject", "r", { className: "rejected" }),
    button("Rename", "e"),
    button("Move", "m"),
    model.holdsSynonyms && button("Synonym", "s"),
    entry.decided && button("Undecide", "u"),
  ];
}

export function detail(model, entry, actions) {
  const { parent, state } = entry;
  const section = (title, text, ...more) => (text ? [element("h3", {}, title), element("p", {}, text), ...more] : []);
  const evidence = [
    element("h3", {}, "Evidence"),
    element("blockquote", { hidden: !entry.quote }, entry.quote),
    element("p", { className: "soft" }, entry.document),
  ];
  return element(
    "article",
    { className: state },
    // First, so that the buttons stay under the pointer from one proposal to the next.
    element("div", { className: "actions" }, buttons(model, entry, actions)),
    element("p", { className: "soft" }, joinPath(model.path(entry))),
    element("h2", {}, entry.label),
    element("div", { className: "summary" }, element("span", { className: "badge" }, STATE_NAMES[state]), scoreBar(entry)),
    notes(model, entry).map((note) => element("p", { className: "note" }, note)),
    entry.quote || entry.document ? evidence : [],
    section("Validator's note", entry.passed && entry.reason),
    section(`Definition of ${parent.label}`, parent.definition),
    chips("Existing siblings", parent.children),
    chips("Proposed siblings", parent.proposed.filter((other) => other !== entry && other.state !== "dropped")),
    chips("Nearest existing concepts", entry.nearest.map((label) => ({ label }))),
    section("Proposed by", entry.model),
  );
}
