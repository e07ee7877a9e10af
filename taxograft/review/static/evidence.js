// What speaks for a proposal, what made it, and the signals behind its score.

import { ask } from "./connection.js";
import { chipList, element, named, number, section, soft, trail } from "./ui.js";

const passage = (text) => text && element("blockquote", { dir: "auto" }, text);
const source = (...parts) => soft(parts.filter(Boolean).flatMap((part, index) => [index > 0 && " · ", named(part)]));
const figure = (score) => score?.toFixed(2);

function anyField([name, value]) {
  if (Array.isArray(value)) return chipList(value.map((label) => ({ label: String(label) })), 12);
  return element("p", {}, `${name}: `, named(typeof value === "number" ? number(value) : String(value)));
}

const anyKind = ({ kind, by, text, about, score, ...more }) => [
  passage(text),
  Object.entries(more).map(anyField),
  source(about, by, figure(score)),
];

const runnerUp = ({ text, score }) =>
  element("p", { className: "pair" }, element("span", {}, trail(text.split(" > "))), element("span", { className: "soft" }, figure(score)));

const TITLES = { quote: "Quotes", judgement: "Judged", "runner-up": "Runners-up, offered first in Move" };

export function evidence(entry) {
  // What says only who made it is left to "Proposed by".
  const telling = entry.evidence.filter(({ kind, by, ...more }) => Object.keys(more).length);
  return [...Map.groupBy(telling, ({ kind }) => kind)].map(([kind, pieces]) =>
    section(TITLES[kind] ?? kind, pieces.map(kind === "runner-up" ? runnerUp : anyKind)),
  );
}

let signalsOpen = false;

/** Fetched when unfolded: they would be most of the page's data, and few people want them. */
export function signals({ id, hasSignals }) {
  if (!hasSignals) return [];
  const list = element("div", { className: "signals" });
  const line = ([name, value]) => element("p", { className: "pair" }, element("span", {}, name), value.toFixed(2));
  const ontoggle = async ({ target }) => {
    signalsOpen = target.open;
    if (signalsOpen) list.replaceChildren(...(await ask("signals", { id }).then((all) => Object.entries(all).map(line), (error) => [error.message])));
  };
  return element("details", { open: signalsOpen, ontoggle }, element("summary", {}, "Signals behind the score"), list);
}
