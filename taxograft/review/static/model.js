// The taxonomy with the proposals in place.
// A node is a concept of the file, a proposal (it has a `state`), or a stand-in for a parent that is `missing`.

const node = (fields) => ({ children: [], proposed: [], ...fields });

export const isWithin = (node, top) => Boolean(node) && (node === top || isWithin(node.parent, top));
export const isConcept = (node) => !node.state && !node.missing;

/** Labels from the root down to the node's parent. */
export const pathTo = (node) => (node.parent ? [...pathTo(node.parent), node.parent.label] : []);

/** The proposal above that is rejected in its own right, if any. */
export function rejectedAbove({ parent }) {
  if (!parent) return undefined;
  return rejectedAbove(parent) ?? (parent.state === "rejected" ? parent : undefined);
}

export const isHomeless = (node) => Boolean(node) && (node.missing || isHomeless(node.parent));
export const waits = ({ state, parent }) => state === "accepted" && Boolean(parent.state) && (parent.state !== "accepted" || waits(parent));

export class Model {
  nodes = new Map();
  entries = new Map();
  roots = [];
  homeless = node({ id: "missing:", label: "No longer in the file", missing: true });

  constructor({ concepts, definitions, file, holdsSynonyms, ...changes }) {
    Object.assign(this, { file, holdsSynonyms });
    this.concepts = concepts.map(([id, label]) => node({ id, label }));
    concepts.forEach(([id, , main, ...others], number) => {
      const concept = this.concepts[number];
      this.nodes.set(id, concept);
      concept.parent = this.concepts[main];
      (concept.parent?.children ?? this.roots).push(concept);
      for (const other of others) this.concepts[other].children.push(concept);
    });
    for (const [id, definition] of definitions) this.nodes.get(id).definition = definition;
    this.update(changes);
  }

  update({ version, seen, entries, gone, unclear }) {
    Object.assign(this, { version, seen });
    for (const entry of this.entries.values()) entry.parent.proposed = [];
    for (const id of gone) this.entries.delete(id) && this.nodes.delete(id);
    for (const row of entries) {
      const entry = Object.assign(this.entries.get(row.id) ?? node(), row, { labelText: undefined });
      this.entries.set(entry.id, entry);
      this.nodes.set(entry.id, entry);
    }
    for (const { id } of this.unclear ?? []) this.nodes.delete(id);
    this.unclear = unclear.map((doubt) => node({ ...doubt, id: `missing:${doubt.key}`, label: doubt.path.at(-1), missing: true }));
    for (const standIn of [...this.unclear, this.homeless]) this.nodes.set(standIn.id, standIn);
    const standIns = new Map(this.unclear.flatMap((standIn) => standIn.entries.map((id) => [id, standIn])));
    this.proposals = [...this.entries.values()];
    for (const entry of this.proposals) {
      entry.parent = standIns.get(entry.id) ?? this.nodes.get(entry.synonymOf ?? entry.parentId) ?? this.homeless;
      entry.parent.proposed.push(entry);
      entry.pathText = undefined;
    }
  }

  /** The nodes with these ids, each once. */
  find(ids) {
    return [...new Set(ids)].map((id) => this.nodes.get(id)).filter(Boolean);
  }

  /** Undecided proposals that score at least this, unless a proposed parent would stay unaccepted. */
  above(score) {
    const reaches = (entry) => entry.state === "undecided" && (entry.score ?? 0) >= score && stands(entry.parent);
    const stands = (parent) => isConcept(parent) || (parent.state === "accepted" && !parent.conflict && !isHomeless(parent)) || reaches(parent);
    return this.proposals.filter(reaches);
  }
}
