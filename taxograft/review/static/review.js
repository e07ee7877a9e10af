// The review page: what each key and control does.

import { acceptAbove, decideBranch, decideFamily } from "./bulk.js";
import { inTurn } from "./connection.js";
import { accept, addOwn, describe, makeSynonym, move, reject, rename, undecide } from "./deciding.js";
import { detail } from "./detail.js";
import { offerDownload } from "./download.js";
import { onKeys } from "./keys.js";
import { List } from "./list.js";
import { drawRow } from "./rows.js";
import { exchange, keepCurrent } from "./session.js";
import { undo } from "./steps.js";
import { keepPosition, tab } from "./tab.js";
import { drawToolbar } from "./toolbar.js";
import { byId, toast } from "./ui.js";
import { View } from "./view.js";

const view = new View(tab.position, draw);
const list = new List(byId("tree"), (row) => drawRow(view, row));
let detailedId;

function draw(reveal) {
  drawToolbar(view);
  list.show(view.rows, view.query.trim() ? "Nothing here matches the search." : "No proposals here.");
  if (reveal) list.reveal(view.index);
  byId("detail").replaceChildren(detail(view, actions));
  if (detailedId !== view.selectedId) byId("detail").scrollTop = 0;
  detailedId = view.selectedId;
}

const onNode = (act) => () => view.selected && act(view, view.selected);
const onProposal = (act) => () => view.selected?.state && act(view, view.selected);

const moves = {
  j: () => view.step(1, (row) => row.wanted),
  k: () => view.step(-1, (row) => row.wanted),
  n: () => view.advance() || toast("No other proposal in this list is undecided."),
  ArrowDown: () => view.step(1),
  ArrowUp: () => view.step(-1),
  ArrowLeft: () => view.climb(),
  ArrowRight: onNode((_, node) => view.fold(node, false)),
};

const actions = {
  a: onProposal(accept),
  r: onProposal(reject),
  u: onProposal(undecide),
  e: onProposal(rename),
  d: onProposal(describe),
  m: onProposal(move),
  s: onProposal(makeSynonym),
  f: onNode(decideFamily),
  b: onNode(decideBranch),
  c: onNode(addOwn),
  z: () => undo(view),
  "/": () => {
    byId("search").focus();
    byId("search").select();
  },
};

inTurn(async () => {
  await exchange(view, "changes");
  if (view.selected) byId("tree").scrollTop = tab.position.scroll;
  else view.advance() || view.show({});
  draw(!tab.position.selectedId);
  keepPosition(() => ({ ...view.position, scroll: byId("tree").scrollTop }));
  keepCurrent(view);
  onKeys(moves, actions);
  byId("search").oninput = ({ target }) => view.show({ query: target.value });
  byId("search").onkeydown = (event) => {
    if (["Enter", "ArrowDown"].includes(event.key)) byId("tree").focus();
  };
  byId("order").onchange = ({ target }) => {
    view.show({ order: target.value });
    byId("tree").focus();
  };
  byId("fold").onclick = () => view.foldAll();
  byId("undo").onclick = actions.z;
  byId("open-bulk").onclick = () => acceptAbove(view);
  byId("open-download").onclick = () => inTurn(() => offerDownload(view.model));
});
