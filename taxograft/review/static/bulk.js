// Decide on many proposals in one step. Each is listed first, and just those that were listed are sent.

import { closeDialog, openDialog } from "./dialog.js";
import { isHomeless, isWithin, rejectedAbove } from "./model.js";
import { decideNow } from "./steps.js";
import { button, chipList, count, element, quoted, soft, toast } from "./ui.js";

const parentOf = (node) => (node.state ? node.parent : node);

export const family = (view, node) => view.open((entry) => entry.parent === parentOf(node));
export const branch = (view, node) => view.open((entry) => isWithin(entry, node));

function decideAll(view, entries, where) {
  if (!entries.length) return toast(`Nothing is left to decide ${where}.`);
  const { seen } = view.model;
  const chosen = new Set(entries);
  const fits = (entry) => !isHomeless(entry) && (!rejectedAbove(entry) || (chosen.has(entry.parent) && fits(entry.parent)));
  const acceptable = entries.filter(fits);
  const act = (verb, decision, taken) => () => {
    closeDialog();
    decideNow(view, `${verb} ${count(taken.length, "proposal")} ${where}`, taken, decision, seen);
  };
  const content = [
    view.query.trim() && soft(`Only those that match ${quoted(view.query)}.`),
    acceptable.length < entries.length && soft(`${count(entries.length - acceptable.length, "proposal")} cannot be accepted without a parent.`),
    chipList(entries, 200),
  ];
  const others = [
    entries.some((entry) => entry.decided) && button("Undecide all", act("undecide", "undo", entries), { key: "u" }),
    button("Reject all", act("reject", "reject", entries), { key: "r", className: "rejected" }),
  ];
  openDialog(`${count(entries.length, "proposal")} ${where}`, content, "Accept all", act("accept", "accept", acceptable), { key: "a", others });
}

export const decideFamily = (view, node) => decideAll(view, family(view, node), `directly under ${quoted(parentOf(node).label)}`);
export const decideBranch = (view, node) => decideAll(view, branch(view, node), `in the branch ${quoted(node.label)}`);

export function acceptAbove(view) {
  const input = element("input", { type: "number", min: 0, max: 1, step: "any", value: 0.8, required: true, ariaLabel: "Lowest score" });
  const effect = element("div");
  let taken, seen;
  input.oninput = () => {
    taken = view.model.above(input.valueAsNumber).filter(({ id }) => !view.saving.has(id));
    seen = view.model.seen;
    effect.replaceChildren(soft(`This accepts ${count(taken.length, "undecided proposal")}, whatever the list shows.`), chipList(taken));
  };
  input.oninput();
  openDialog("Accept everything that scores at least", [input, effect], "Accept", () => {
    decideNow(view, `accept ${count(taken.length, "proposal")} of at least ${input.value}`, taken, "accept", seen);
  });
}
