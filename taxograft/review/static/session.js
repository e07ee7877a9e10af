// Keeps the page's model in step with the workspace, whichever tab, sheet or run changes it.

import { ask } from "./connection.js";
import { Model } from "./model.js";
import { showOutage } from "./saving.js";
import { tab } from "./tab.js";
import { isolated } from "./ui.js";

const POLL_MS = 1000;
const SILENCE_MS = 5000;

/** Post a request, take in all that has changed since the page's version, and return the reply. */
export async function exchange(view, path, body = {}) {
  const reply = await ask(path, { ...body, tab: tab.id, since: view.model?.version ?? null });
  // A slow poll may come in after a later step's reply.
  if (!view.model || reply.version > view.model.version) {
    if (reply.concepts) view.model = new Model(reply);
    else view.model.update(reply);
    view.refresh();
  }
  if (reply.refused) throw new Error(isolated(reply.refused));
  return reply;
}

export function keepCurrent(view) {
  let polling = false;
  const poll = async () => {
    if (polling || document.hidden) return;
    polling = true;
    const silence = setTimeout(() => showOutage("taxograft is not answering, so this page may be out of date."), SILENCE_MS);
    showOutage(await exchange(view, "changes").then(() => "", (error) => error.message));
    clearTimeout(silence);
    polling = false;
  };
  setInterval(poll, POLL_MS);
  addEventListener("focus", poll);
  document.addEventListener("visibilitychange", poll);
}
