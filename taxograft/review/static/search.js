// Find nodes by words or by a pasted path, without regard to case or accents.

const UNDECOMPOSED = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ", "’": "'" };

/** Any separator of paths becomes ">", in labels too, so that "TV/Video" and "TV > Video" both find either. */
export const searchable = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{Mn}\p{Cf}]/gu, "")
    .replace(/[ßæœøłđıς’]/g, (letter) => UNDECOMPOSED[letter])
    .split(/[>›»→/\\|\t]|::/)
    .map((part) => part.trim().replace(/\s+/g, " "))
    .filter(Boolean)
    .join(">");

export const labelText = (node) => (node.labelText ??= searchable(node.label));
const pathText = (node) => (node ? (node.pathText ??= `${pathText(node.parent)}${labelText(node)}>`) : ">");

/** The nodes at or below the path that `query` is; if there are none, those with each word in their path. */
export function search(nodes, query) {
  const text = searchable(query);
  if (!text) return nodes;
  const onPath = text.includes(">") ? nodes.filter((node) => pathText(node).includes(`>${text}>`)) : [];
  const words = text.split(/[> ]/);
  return onPath.length ? onPath : nodes.filter((node) => words.every((word) => pathText(node).includes(word)));
}

/** The same, with those first whose own label is what the query ends in. */
export function bestMatches(nodes, query) {
  const last = searchable(query).split(">").at(-1);
  const words = last.split(" ");
  const rank = (text) => (text === last ? 0 : text.startsWith(last) ? 1 : words.some((word) => text.includes(word)) ? 2 : 3);
  const ranked = search(nodes, query).map((node) => ({ node, rank: rank(labelText(node)) }));
  return ranked.sort((a, b) => a.rank - b.rank || a.node.label.length - b.node.label.length).map(({ node }) => node);
}
