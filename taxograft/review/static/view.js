// What is listed and what is selected.

import { isWithin } from "./model.js";
import { outline, ranking } from "./outline.js";
import { search } from "./search.js";

export const STATE_NAMES = {
  undecided: "Undecided",
  accepted: "Accepted",
  synonym: "Synonym",
  rejected: "Rejected",
  dropped: "Dropped",
};

export const passes = (entry, filter) =>
  filter === "all" ? entry.state !== "dropped" : filter === "conflict" ? Boolean(entry.conflict) : entry.state === filter;

export class View {
  rows = [];
  /** Ids decided here but not yet confirmed, so that quick keys pass them by. */
  saving = new Set();

  /** `draw` is called after each change, with true if the selection is to be brought into sight. */
  constructor({ filter = "all", order = "branches", query = "", selectedId, folded = [] }, draw) {
    Object.assign(this, { filter, order, query, selectedId, folded: new Set(folded), draw });
  }

  get position() {
    const { filter, order, query, selectedId } = this;
    return { filter, order, query, selectedId, folded: [...this.folded] };
  }

  get selected() {
    return this.model.nodes.get(this.selectedId);
  }

  get index() {
    return this.rows.findIndex((row) => row.node.id === this.selectedId);
  }

  /** Whether this is one of the proposals to work through under the present filter. */
  isOpen(entry) {
    if (this.saving.has(entry.id) || (entry.conflict && this.filter !== "conflict")) return false;
    return passes(entry, this.filter === "all" ? "undecided" : this.filter);
  }

  /** The open proposals that the search finds, and `test` holds for. */
  open(test) {
    return this.found.filter((entry) => this.isOpen(entry) && test(entry));
  }

  /** List again. The selection stays listed whatever became of it: only the user's own step may move it. */
  arrange(keepSelection = true) {
    const { model, query, filter, selected } = this;
    this.found = search(model.proposals, query);
    const kept = keepSelection && selected;
    const wanted = this.found.filter((entry) => passes(entry, filter));
    if (kept?.state && !wanted.includes(kept)) wanted.push(kept);
    const concepts = [...(this.order === "tree" ? search(model.concepts, query) : []), ...(kept ? [kept] : [])];
    const direction = { best: -1, worst: 1 }[this.order];
    this.rows = direction ? ranking(wanted, direction) : outline(model, wanted, concepts, this.folded);
  }

  refresh(reveal = false) {
    this.arrange();
    this.draw(reveal);
  }

  /** Change the filter, order or query. */
  show(changes) {
    Object.assign(this, changes);
    this.folded.clear();
    this.arrange(false);
    if (!this.rows[this.index]?.wanted) this.selectedId = (this.rows.find((row) => row.wanted) ?? this.rows.at(-1))?.node.id;
    this.draw(true);
  }

  select(node) {
    if (!node) return;
    this.selectedId = node.id;
    if (this.index < 0) {
      for (let above = node.parent; above; above = above.parent) this.folded.delete(above.id);
      this.arrange();
    }
    this.draw(true);
  }

  fold(node, folded = !this.folded.has(node.id)) {
    this.folded[folded ? "add" : "delete"](node.id);
    if (folded && isWithin(this.selected, node)) this.selectedId = node.id;
    this.refresh();
  }

  /** Fold every branch but a lone root, which leaves an overview with its counts; or unfold them all. */
  foldAll() {
    if (this.folded.size) {
      this.folded.clear();
      return this.refresh(true);
    }
    const depth = this.rows.filter((row) => row.depth === 0).length > 1 ? 0 : 1;
    const tops = this.rows.filter((row) => row.depth === depth && row.branches).map((row) => row.node);
    this.folded = new Set(tops.map((node) => node.id));
    this.selectedId = tops.find((node) => isWithin(this.selected, node))?.id ?? this.selectedId;
    this.refresh(true);
  }

  /** Go to the next row, or the one before, that `test` holds for. */
  step(direction, test = () => true) {
    const { rows, index } = this;
    this.select((direction > 0 ? rows.slice(index + 1) : rows.slice(0, Math.max(index, 0)).reverse()).find(test)?.node);
  }

  /** Go to the next proposal that needs a decision, passing by any below those being rejected. */
  advance(rejected = []) {
    const { rows, index } = this;
    const needs = (entry) => (["dropped", "conflict"].includes(this.filter) ? passes(entry, this.filter) : entry.state === "undecided");
    const going = new Set(rejected);
    const goes = (node) => Boolean(node) && (going.has(node) || goes(node.parent));
    const next = [...rows.slice(index + 1), ...rows.slice(0, Math.max(index, 0))].find(
      ({ node, wanted }) => wanted && needs(node) && !this.saving.has(node.id) && !goes(node),
    );
    this.select(next?.node);
    return Boolean(next);
  }

  /** Fold the selected branch, or else go up to its parent. */
  climb() {
    const row = this.rows[this.index];
    if (row?.branches && !this.folded.has(row.node.id)) this.fold(row.node, true);
    else if (row && !row.flat) this.select(row.node.parent);
  }
}
