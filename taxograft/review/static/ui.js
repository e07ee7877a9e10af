// What both pages are built from. Text only ever enters the page as text nodes.

export const byId = (id) => document.getElementById(id);
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const joinPath = (labels) => labels.join(" › ");

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export function meterPart(state, share) {
  const part = element("div", { className: state });
  part.style.width = `${100 * Math.max(0, Math.min(1, share || 0))}%`;
  return part;
}

const CHIPS_SHOWN = 40;

/** A heading over labels, given as {label, state}; nothing if there are none. */
export function chips(title, items, limit = CHIPS_SHOWN) {
  if (!items.length) return [];
  const chip = ({ label, state }) => element("li", state ? { className: state } : {}, label);
  const list = element("ul", { className: "chips" }, items.slice(0, limit).map(chip));
  if (items.length > limit) {
    const showAll = () => list.replaceChildren(...items.map(chip));
    list.append(element("button", { onclick: showAll }, `${items.length - limit} more`));
  }
  return [element("h3", {}, title), list];
}

let toastTimer;

export function toast(text, failed = false) {
  const node = Object.assign(byId("toast"), { textContent: text, hidden: false });
  node.className = failed ? "rejected" : "";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (node.hidden = true), failed ? 9000 : 2500);
}

export async function request(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, body ? post : {}).catch(() => {
    throw new Error("taxograft has stopped, so that was not saved. Start it again and open the new address.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ error: `The request failed (${response.status}).` }));
  throw new Error(problem.error);
}

export const ask = async (path, body) => (await request(path, body)).json();

let queue = Promise.resolve();
let waiting = 0;

/** Run tasks in the order given, so that quick keys never overtake each other. */
export function inTurn(task) {
  waiting += 1;
  document.body.ariaBusy = "true";
  queue = queue
    .then(task)
    .catch((error) => toast(error.message, true))
    .finally(() => (document.body.ariaBusy = String(--waiting > 0)));
}

addEventListener("beforeunload", (event) => waiting && event.preventDefault());

export function onKeys(actions) {
  addEventListener("keydown", (event) => {
    const typing = event.target.closest("input, select, dialog[open]");
    const held = event.ctrlKey || event.metaKey || event.altKey;
    if (typing || (held && event.key !== "z") || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}
