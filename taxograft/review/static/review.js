// The review page: its filters, its selection and what each key does.

import { STATE_NAMES, detail, scoreBar } from "./detail.js";
import { askConcept, askName, askScore, confirmDownload } from "./dialogs.js";
import { List } from "./list.js";
import { Model, searchWords } from "./model.js";
import { ask, byId, count, element, inTurn, joinPath, meterPart, onKeys, request, toast } from "./ui.js";

const MARKS = { undecided: "+", accepted: "✓", rejected: "✕", synonym: "=", dropped: "–" };

const list = new List(byId("tree"), drawRow);
const folded = new Set();
// Decided here but not yet confirmed, so that quick keys pass them by.
const saving = new Set();
let model;
let filter = "all";
let selectedId;

const selected = () => model?.entries.get(selectedId);
const selectedIndex = () => list.rows.findIndex((row) => row.wanted && row.node.id === selectedId);
const inState = (state) => model.shown.filter((e) => (state === "all" ? e.state !== "dropped" : e.state === state));

function drawRow({ node, depth, wanted, branches, flat }) {
  const aside = flat ? joinPath(model.path(node)) : node.state === "dropped" ? node.reason : "";
  const fold = () => {
    if (!folded.delete(node.id)) folded.add(node.id);
    arrange();
  };
  const row = element(
    "div",
    {
      className: wanted ? `row proposal ${node.state}` : "row context",
      ariaLevel: depth + 1,
      ariaSelected: String(wanted && node.id === selectedId),
      ariaExpanded: branches ? String(!folded.has(node.id)) : null,
      onclick: wanted ? () => select(node.id) : fold,
    },
    element("span", { className: "mark" }, wanted ? MARKS[node.state] : !branches ? "·" : folded.has(node.id) ? "▸" : "▾"),
    element("span", { className: "label" }, node.label),
    element("small", {}, aside),
    wanted && scoreBar(node),
  );
  row.style.setProperty("--depth", depth);
  return row;
}

function arrange() {
  const words = searchWords(byId("search").value);
  const wanted = inState(filter).filter((entry) => model.matches(entry, words));
  const order = byId("order").value;
  const direction = { best: -1, worst: 1 }[order];
  const rows = direction
    ? wanted.sort((a, b) => direction * (a.score - b.score)).map((node) => ({ node, depth: 0, wanted: true, flat: true }))
    : model.outline(wanted, order === "tree" && !words.length, folded);
  list.show(rows, words.length ? "No proposal matches the search." : "No proposals here.");
  drawProgress();
  if (selectedIndex() < 0) selectedId = rows.find((row) => row.wanted)?.node.id;
  drawSelection();
}

function drawProgress() {
  const total = inState("all").length;
  const decided = total - inState("undecided").length;
  byId("progress").textContent = `${decided.toLocaleString("en")} of ${total.toLocaleString("en")} decided`;
  const parts = ["accepted", "synonym", "rejected"].map((state) => meterPart(state, inState(state).length / total));
  byId("meter").replaceChildren(...parts);
  const button = ([state, name]) =>
    element(
      "button",
      { className: state, ariaPressed: String(state === filter), onclick: () => rearrange(state) },
      name,
      element("small", {}, inState(state).length.toLocaleString("en")),
    );
  const offered = Object.entries({ all: "All", ...STATE_NAMES });
  byId("filters").replaceChildren(...offered.filter(([state]) => state !== "synonym" || model.holdsSynonyms).map(button));
}

function drawSelection() {
  list.draw();
  const nothing = element("p", { className: "empty" }, "Nothing is selected.");
  byId("detail").replaceChildren(selected() ? detail(model, selected(), keys) : nothing);
}

function rearrange(state = filter) {
  filter = state;
  folded.clear();
  arrange();
  select(selectedId);
}

function select(id) {
  selectedId = id;
  list.reveal(selectedIndex());
  drawSelection();
}

function step(direction) {
  const ahead = direction > 0 ? list.rows.slice(selectedIndex() + 1) : list.rows.slice(0, selectedIndex()).reverse();
  const next = ahead.find((row) => row.wanted);
  if (next) select(next.node.id);
}

const isWithin = (node, top) => Boolean(node) && (node === top || isWithin(node.parent, top));

/** Go to the next proposal that needs a decision, passing by any below one that is being rejected. */
function advance(rejected) {
  const index = selectedIndex();
  const open = filter === "dropped" ? "dropped" : "undecided";
  const next = [...list.rows.slice(index + 1), ...list.rows.slice(0, index)].find(
    ({ node, wanted }) => wanted && node.state === open && !saving.has(node.id) && !isWithin(node, rejected),
  );
  if (next) select(next.node.id);
}

async function load() {
  model = new Model(await ask("state"));
  byId("file").textContent = model.file;
  document.title = `${model.file} · taxograft`;
}

async function send(path, body) {
  const reply = await ask(path, body);
  if (reply.since === model.version) {
    model.version = reply.version;
    model.update(reply.entries);
  } else {
    await load();
  }
  arrange();
  return reply;
}

function decide(entry, decision, details = {}) {
  saving.add(entry.id);
  if (decision !== "undo") advance(decision === "reject" ? entry : undefined);
  inTurn(async () => {
    try {
      await send("decide", { decisions: [{ id: entry.id, decision, ...details }] });
      select(selectedId);
    } catch (error) {
      select(entry.id);
      throw error;
    } finally {
      saving.delete(entry.id);
    }
  });
}

function move(entry) {
  const fits = (node) => node?.id !== undefined && node !== entry.parent && !isWithin(node, entry);
  const nodes = [...model.concepts, ...inState("undecided"), ...inState("accepted")].filter(fits);
  const above = entry.parent.parent;
  const nearby = [above, ...entry.parent.children, ...(above?.children ?? model.roots)].filter(fits);
  askConcept(model, `Move “${entry.label}” under`, "Move and accept", nodes, nearby, (parent) =>
    decide(entry, "move", { parent: parent.id }),
  );
}

function makeSynonym(entry) {
  if (!model.holdsSynonyms) return toast("This file's format cannot hold synonyms.", true);
  const nearest = entry.nearest.flatMap((label) => model.concepts.filter((node) => node.label === label));
  const nearby = new Set([model.nodes.get(entry.duplicateOf), ...nearest, entry.parent, ...entry.parent.children]);
  const concepts = [...nearby].filter((node) => node?.id !== undefined && !node.state);
  askConcept(model, `Make “${entry.label}” a synonym of`, "Make synonym", model.concepts, concepts, (concept) =>
    decide(entry, "synonym", { synonym_of: concept.id }),
  );
}

function undo() {
  inTurn(async () => {
    const reply = await send("undo", {});
    toast(`Took back ${count(reply.count, "decision")}.`);
    if (list.rows.some((row) => row.wanted && row.node.id === reply.first)) select(reply.first);
  });
}

function acceptAbove(score) {
  inTurn(async () => toast(`Accepted ${count((await send("decide", { accept_above: score })).count, "proposal")}.`));
}

async function offerDownload() {
  const summary = await ask("summary");
  const save = async () => {
    const href = URL.createObjectURL(await (await request("download")).blob());
    element("a", { href, download: summary.name }).click();
  };
  confirmDownload(summary, inState("undecided").length, () => inTurn(save));
}

const onSelected = (action) => () => selected() && action(selected());
const keys = {
  j: () => step(1),
  ArrowDown: () => step(1),
  k: () => step(-1),
  ArrowUp: () => step(-1),
  n: () => advance(),
  a: onSelected((entry) => decide(entry, "accept")),
  r: onSelected((entry) => decide(entry, "reject")),
  u: onSelected((entry) => decide(entry, "undo")),
  e: onSelected((entry) => askName(entry, (label) => decide(entry, "rename", { label }))),
  m: onSelected(move),
  s: onSelected(makeSynonym),
  z: undo,
  "/": () => {
    byId("search").focus();
    byId("search").select();
  },
};

inTurn(async () => {
  await load();
  arrange();
  if (selected()?.state !== "undecided") advance();
  onKeys(keys);
  byId("search").oninput = () => rearrange();
  byId("search").onkeydown = (event) => {
    if (["Enter", "ArrowDown"].includes(event.key)) byId("tree").focus();
  };
  byId("order").onchange = () => {
    rearrange();
    byId("tree").focus();
  };
  byId("undo").onclick = undo;
  byId("open-bulk").onclick = () => askScore(model, acceptAbove);
  byId("open-download").onclick = () => inTurn(offerDownload);
});
