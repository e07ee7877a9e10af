// A dialog in which to choose a concept.

import { openDialog } from "./dialog.js";
import { pathTo } from "./model.js";
import { bestMatches } from "./search.js";
import { element, named, trail } from "./ui.js";

const CHOICES_SHOWN = 50;

/** Choose one of `nodes`; until something is typed, one of those `offered`. `remarks` maps nodes to a few words. */
export function chooseConcept({ title, verb, nodes, offered, remarks = new Map() }, then) {
  const list = element("div", { className: "choices", role: "listbox" });
  const input = element("input", { placeholder: "Type part of a label, or paste a path", ariaLabel: "Concept", dir: "auto" });
  let choices = [];
  let chosen = 0;
  const submit = (index) => {
    chosen = index;
    draw();
    input.form.requestSubmit();
  };
  const option = (node, index) =>
    element(
      "div",
      { role: "option", ariaSelected: String(index === chosen), onclick: () => submit(index) },
      element("p", { className: "pair" }, named(node.label), element("small", {}, remarks.get(node) ?? (node.state && "proposed"))),
      element("small", {}, node.parent ? trail(pathTo(node)) : "Top level"),
    );
  const draw = () => {
    list.replaceChildren(...choices.map(option));
    if (!choices.length) list.append(element("p", { className: "empty" }, input.value ? "No concept matches." : "Type to find a concept."));
    list.children[chosen].scrollIntoView({ block: "nearest" });
  };
  input.oninput = () => {
    choices = (input.value.trim() ? bestMatches(nodes, input.value) : [...new Set(offered)]).slice(0, CHOICES_SHOWN);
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
  openDialog(title, [input, list], verb, (refuse) => (choices.length ? then(choices[chosen], refuse) : refuse("Choose a concept.")));
  input.oninput();
}
