// The questions that a decision may need: a name, a concept, a score.

import { searchWords, searchable } from "./model.js";
import { byId, count, element, joinPath } from "./ui.js";

const CHOICES_SHOWN = 50;

function open(title, content, verb, confirm) {
  const dialog = byId("dialog");
  const onsubmit = (event) => {
    event.preventDefault();
    if (confirm() !== false) dialog.close();
  };
  const menu = element(
    "menu",
    {},
    element("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
    element("button", { className: "primary", autofocus: content[0].tagName !== "INPUT" }, verb),
  );
  dialog.replaceChildren(element("form", { onsubmit }, element("h2", {}, title), content, menu));
  dialog.showModal();
}

export function askName(entry, then) {
  const input = element("input", { value: entry.label, required: true, ariaLabel: "New name" });
  open(`Rename “${entry.label}”`, [input], "Rename and accept", () => then(input.value));
  input.select();
}

function bestMatches(model, nodes, query) {
  const words = searchWords(query);
  const whole = searchable(query.trim());
  const found = nodes.filter((node) => model.matches(node, words)).sort((a, b) => a.label.length - b.label.length);
  const rank = ({ searchText: text }) =>
    text === whole ? 0 : text.startsWith(whole) ? 1 : words.some((word) => text.includes(word)) ? 2 : 3;
  return [0, 1, 2, 3].flatMap((wanted) => found.filter((node) => rank(node) === wanted));
}

/** Choose one of `nodes`; until something is typed, one of those `nearby`. */
export function askConcept(model, title, verb, nodes, nearby, then) {
  const list = element("div", { className: "choices", role: "listbox" });
  const input = element("input", { placeholder: "Type part of a label or path", ariaLabel: "Concept" });
  let choices = [];
  let chosen = 0;
  const option = (node, index) =>
    element(
      "div",
      { role: "option", ariaSelected: String(index === chosen), onclick: () => submit(index) },
      node.label,
      element("small", {}, joinPath(model.path(node)) || "Top level", node.state && " · proposed"),
    );
  const submit = (index) => {
    chosen = index;
    input.form.requestSubmit();
  };
  const draw = () => {
    list.replaceChildren(...choices.map(option));
    if (!choices.length) list.append(element("p", { className: "empty" }, "No concept matches."));
    list.children[chosen].scrollIntoView({ block: "nearest" });
  };
  input.oninput = () => {
    choices = (input.value.trim() ? bestMatches(model, nodes, input.value) : nearby).slice(0, CHOICES_SHOWN);
    chosen = 0;
    draw();
  };
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !choices.length) return;
    event.preventDefault();
    chosen = (chosen + step + choices.length) % choices.length;
    draw();
  };
  open(title, [input, list], verb, () => choices.length > 0 && then(choices[chosen]));
  input.oninput();
}

export function askScore(model, then) {
  const range = { type: "number", min: 0, max: 1, step: "any", value: 0.8 };
  const input = element("input", { ...range, required: true, ariaLabel: "Lowest score" });
  const effect = element("p", { className: "soft" });
  input.oninput = () => {
    const taken = count(model.above(input.valueAsNumber).length, "undecided proposal");
    effect.textContent = `This accepts ${taken}, whatever the filter shows. One undo takes them all back.`;
  };
  input.oninput();
  open("Accept everything that scores at least", [input, effect], "Accept", () => then(input.valueAsNumber));
  input.select();
}

export function confirmDownload({ name, additions, synonyms, leftOut }, undecided, then) {
  const added = count(additions, "new concept") + (synonyms ? ` and ${count(synonyms, "synonym")}` : "");
  const content = [
    element("p", {}, `Your file with ${added}. Still undecided: ${undecided.toLocaleString("en")}.`),
    leftOut.length > 0 && element("p", {}, "Accepted, but left out:"),
    leftOut.length > 0 && element("ul", {}, leftOut.map((text) => element("li", {}, text))),
  ];
  open(`Download ${name}`, content, "Save file", then);
}
