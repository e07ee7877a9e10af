// The taxonomy with the proposals in place. A node with a `state` is a proposal; any other is a concept.

export const searchable = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
export const searchWords = (query) => searchable(query).split(/\s+/).filter(Boolean);

export class Model {
  nodes = new Map();
  entries = new Map();
  roots = [];
  homeless = { label: "Without a parent in this file", children: [], proposed: [] };

  constructor({ concepts, definitions, entries, ...about }) {
    Object.assign(this, about);
    this.concepts = concepts.map(([id, label]) => ({ id, label, children: [], proposed: [] }));
    concepts.forEach(([id, , main, ...others], number) => {
      const node = this.concepts[number];
      this.nodes.set(id, node);
      node.parent = this.concepts[main];
      (node.parent?.children ?? this.roots).push(node);
      for (const other of others) this.concepts[other].children.push(node);
    });
    for (const [id, definition] of definitions) this.nodes.get(id).definition = definition;
    this.update(entries);
  }

  update(changed) {
    for (const entry of this.entries.values()) if (entry.parent) entry.parent.proposed = [];
    for (const row of changed) {
      const entry = Object.assign(this.entries.get(row.id) ?? { children: [], proposed: [] }, row);
      entry.searchText = undefined;
      this.entries.set(entry.id, entry);
      this.nodes.set(entry.id, entry);
    }
    this.shown = [...this.entries.values()].filter((entry) => entry.shown);
    for (const entry of this.shown) {
      entry.parent = this.nodes.get(entry.parentId) ?? this.homeless;
      entry.parent.proposed.push(entry);
    }
  }

  /** Labels from the root down to the node's parent. */
  path(node) {
    const labels = [];
    for (let above = node.parent; above; above = above.parent) labels.unshift(above.label);
    return labels;
  }

  /** Whether each word is in the node's label or in one above it. */
  matches(node, words) {
    return words.every((word) => {
      for (let step = node; step; step = step.parent) {
        if ((step.searchText ??= searchable(step.label)).includes(word)) return true;
      }
      return false;
    });
  }

  /** The wanted proposals and all above them, or the whole tree, as {node, depth, wanted, branches}. */
  outline(proposals, wholeTree, folded) {
    const wanted = new Set(proposals);
    const needed = new Set();
    for (let node of proposals) for (; node && !needed.has(node); node = node.parent) needed.add(node);
    const keeps = (node) => needed.has(node) || (wholeTree && node.id !== undefined && !node.state);
    const rows = [];
    const visit = (node, depth) => {
      const own = node.children.filter((child) => child.parent === node);
      const below = [...node.proposed, ...own].filter(keeps);
      rows.push({ node, depth, wanted: wanted.has(node), branches: below.length > 0 });
      if (!folded.has(node.id)) for (const child of below) visit(child, depth + 1);
    };
    for (const root of [...this.roots, this.homeless].filter(keeps)) visit(root, 0);
    return rows;
  }

  /** What accepting above this score would take; the server decides by the same rule. */
  above(score) {
    const reaches = (node) => node.state === "undecided" && node.score >= score && stands(node.parent);
    const stands = (node) => node.id !== undefined && (!node.state || node.state === "accepted" || reaches(node));
    return this.shown.filter(reaches);
  }
}
