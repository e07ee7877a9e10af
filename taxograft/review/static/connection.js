// Requests to taxograft, one after the other.

import { isolated, toast } from "./ui.js";

export async function request(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, body ? post : {}).catch(() => {});
  // A new taxograft on the same port does not know this page's address.
  if (!response || response.status === 404) {
    throw new Error("taxograft has stopped. Start it again and open the new address.");
  }
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ error: `The request failed (${response.status}).` }));
  throw new Error(isolated(problem.error));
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
  return queue;
}
