// The progress, the filters with their counts, and the questions that wait for an answer.

import { button, byId, count, element, meterPart, number, quoted } from "./ui.js";
import { STATE_NAMES, passes } from "./view.js";

const howMany = (entries, filter) => entries.reduce((sum, entry) => sum + passes(entry, filter), 0);

function drawProgress({ proposals }) {
  const total = howMany(proposals, "all");
  byId("progress").textContent = `${number(total - howMany(proposals, "undecided"))} of ${number(total)} decided`;
  const parts = ["accepted", "synonym", "rejected"].map((state) => meterPart(state, howMany(proposals, state) / total));
  byId("meter").replaceChildren(...parts);
}

function drawFilters(view) {
  const offered = Object.entries({ all: "All", ...STATE_NAMES, conflict: "Conflicts" }).filter(
    ([filter]) => !["synonym", "conflict"].includes(filter) || filter === view.filter || howMany(view.model.proposals, filter),
  );
  const choice = ([filter, name]) =>
    button([name, element("small", {}, number(howMany(view.found, filter)))], () => view.show({ filter }), {
      className: filter,
      ariaPressed: String(filter === view.filter),
    });
  byId("filters").replaceChildren(...offered.map(choice));
}

function drawQuestions(view) {
  const { proposals, unclear } = view.model;
  const conflicts = howMany(proposals, "conflict");
  const [first] = unclear;
  const others = unclear.length > 1 ? ` and ${count(unclear.length - 1, "other concept")}` : "";
  const questions = [
    conflicts > 0 && button(`Settle ${count(conflicts, "conflict")}`, () => view.show({ filter: "conflict", query: "" })),
    first && button(`Say what became of ${quoted(first.label)}${others}`, () => view.select(first)),
  ].filter(Boolean);
  byId("questions").replaceChildren("Some proposals are held back until you answer.", ...questions);
  byId("questions").hidden = !questions.length;
}

export function drawToolbar(view) {
  byId("file").textContent = view.model.file;
  document.title = `${view.model.file} · taxograft`;
  if (byId("search").value !== view.query) byId("search").value = view.query;
  byId("order").value = view.order;
  byId("fold").textContent = view.folded.size ? "Unfold all" : "Fold all";
  byId("fold").disabled = !view.rows.some((row) => row.branches);
  drawProgress(view.model);
  drawFilters(view);
  drawQuestions(view);
}
