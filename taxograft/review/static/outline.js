// Arrange proposals as rows of the list: {node, depth, wanted, branches, total, undecided}.

/** The proposals and `concepts` with all above them. `total` and `undecided` count the proposals below a row. */
export function outline(model, proposals, concepts, folded) {
  const wanted = new Set(proposals);
  const rows = new Map();
  const rowOf = (node) => {
    if (!rows.has(node)) {
      rows.set(node, { node, depth: node.parent ? rowOf(node.parent).depth + 1 : 0, wanted: wanted.has(node), total: 0, undecided: 0 });
    }
    return rows.get(node);
  };
  concepts.forEach(rowOf);
  for (const entry of proposals) {
    rowOf(entry);
    for (let above = entry.parent; above; above = above.parent) {
      rowOf(above).total += 1;
      rowOf(above).undecided += entry.state === "undecided";
    }
  }
  const listed = [];
  const visit = (node) => {
    const below = [...node.proposed, ...node.children.filter((child) => child.parent === node)].filter((child) => rows.has(child));
    listed.push(Object.assign(rows.get(node), { branches: below.length > 0 }));
    if (!folded.has(node.id)) below.forEach(visit);
  };
  [...model.unclear, ...model.roots, model.homeless].filter((root) => rows.has(root)).forEach(visit);
  return listed;
}

/** By score, rising or falling; the unscored last either way. */
export function ranking(proposals, direction) {
  const compare = (a, b) => (a.score === null) - (b.score === null) || direction * (a.score - b.score);
  return proposals.toSorted(compare).map((node) => ({ node, depth: 0, wanted: true, flat: true }));
}
