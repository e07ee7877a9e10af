// Says whether every step is saved, and names each one that is not.

import { inTurn } from "./connection.js";
import { button, byId, count, element } from "./ui.js";

const PATIENCE_MS = 2000;

const waiting = new Set();
let failed = [];
let outage = "";

function draw() {
  const unsaved = waiting.size + failed.length;
  const late = [...waiting].some((step) => step.late);
  const trouble = late || failed.length > 0;
  byId("saved").textContent = trouble ? `${count(unsaved, "step")} not saved` : unsaved ? "Saving…" : "Every step is saved";
  byId("saved").className = trouble ? "rejected" : "";
  const line = (title, steps, ...more) =>
    element("p", {}, element("b", {}, `${title}: `), steps.map((step) => step.name).join("; "), ". ", more);
  const causes = Map.groupBy(failed, (step) => step.cause);
  const dismiss = () => {
    failed = [];
    draw();
  };
  const lines = [
    late && line("Not saved yet", [...waiting], "taxograft has not answered. Keep this tab open."),
    ...[...causes].map(([cause, steps]) => line("Not saved", steps, cause)),
    !late && outage && !causes.has(outage) && element("p", {}, outage),
  ].filter(Boolean);
  byId("unsaved").replaceChildren(element("div", {}, lines), failed.length ? button("Dismiss", dismiss) : "");
  byId("unsaved").hidden = !lines.length;
}

/** Run a task that saves the step of this name. `explain` may show a failure itself, and then returns true. */
export function save(name, task, explain = () => false) {
  const step = { name };
  const timer = setTimeout(() => {
    step.late = true;
    draw();
  }, PATIENCE_MS);
  waiting.add(step);
  draw();
  return inTurn(async () => {
    try {
      await task();
      failed = failed.filter((earlier) => earlier.name !== name);
    } catch (error) {
      if (!explain(error.message)) failed.push({ name, cause: error.message });
    }
    clearTimeout(timer);
    waiting.delete(step);
    draw();
  });
}

/** Why the page cannot keep current; empty once it can. */
export function showOutage(cause) {
  if (cause === outage) return;
  outage = cause;
  draw();
}

addEventListener("beforeunload", (event) => waiting.size && event.preventDefault());
