// What both pages are built from. Text only ever enters the page as text nodes.

export const byId = (id) => document.getElementById(id);
export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

// Each label is set apart, so that it runs in its own direction and leaves the text around it in order.
export const named = (label) => element("bdi", {}, label);
export const quoted = (label) => `“\u2068${label}\u2069”`;
/** A sentence of the server's, which has its labels in straight quotes. */
export const isolated = (sentence) => sentence.replace(/"([^"]+)"/g, (_, label) => quoted(label));
export const trail = (labels) => labels.flatMap((label, index) => [index > 0 && " › ", named(label)]);
export const quotedPath = (labels) => labels.map((label) => `\u2068${label}\u2069`).join(" › ");

export const button = (text, onclick, { key, ...properties } = {}) =>
  element("button", { type: "button", onclick, ...properties }, text, key && [" ", element("kbd", {}, key)]);

export const section = (title, ...content) => [element("h3", {}, title), content];
export const soft = (...content) => element("p", { className: "soft" }, content);

export function meterPart(state, share) {
  const part = element("div", { className: state });
  part.style.width = `${100 * Math.max(0, Math.min(1, share || 0))}%`;
  return part;
}

/** Labels, given as {label, state}, of which the first `limit` are shown until more are asked for. */
export function chipList(items, limit = 40) {
  const chip = ({ label, state }) => element("li", state ? { className: state } : {}, named(label));
  const list = element("ul", { className: "chips" }, items.slice(0, limit).map(chip));
  const showAll = () => list.replaceChildren(...items.map(chip));
  if (items.length > limit) list.append(button(`${number(items.length - limit)} more`, showAll));
  return list;
}

export const chips = (title, items, limit) => (items.length ? section(title, chipList(items, limit)) : []);

let toastTimer;

export function toast(text, failed = false) {
  const node = Object.assign(byId("toast"), { textContent: text, hidden: false });
  node.className = failed ? "rejected" : "";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (node.hidden = true), failed ? 9000 : 4000);
}
