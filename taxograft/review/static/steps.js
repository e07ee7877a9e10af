// Send one step of decisions, or take one back.

import { openDialog } from "./dialog.js";
import { save } from "./saving.js";
import { exchange } from "./session.js";
import { count, element, isolated, toast } from "./ui.js";

/** Decide on these proposals, and go on to the next without waiting for the answer. */
export function decideNow(view, name, entries, decision, seen = view.model.seen) {
  const body = { decisions: entries.map(({ id }) => ({ id, decision })), seen };
  for (const { id } of entries) view.saving.add(id);
  if (decision === "undo" || !view.advance(decision === "reject" ? entries : [])) view.draw();
  return save(name, async () => {
    try {
      await exchange(view, "decide", body);
      if (entries.length > 1) toast(`Saved: ${name}. One undo takes it back.`);
    } finally {
      for (const { id } of entries) view.saving.delete(id);
      view.draw();
    }
  });
}

/**
 * For a dialog that is opening: a function that sends its answer, and calls `then` once that is saved.
 * The user has seen the page as it is now, and what changes behind the dialog only once it is refused for that.
 * `chosen` is the node that the answer names, whose id must still mean what the dialog showed.
 */
export function answering(view, then) {
  let { seen } = view.model;
  return (name, body, refuse, chosen) =>
    save(
      name,
      async () => then(await exchange(view, "decide", { ...body, seen, labels: chosen ? { [chosen.id]: chosen.label } : {} })),
      (cause) => {
        seen = view.model.seen;
        return refuse(cause);
      },
    );
}

function announce(view, { undone, first, overruled, inFile }) {
  const sentences = [
    `Took back: ${isolated(undone)}.`,
    overruled && `On ${count(overruled, "proposal")}, a decision made elsewhere stands.`,
    inFile && `The file keeps ${count(inFile, "concept")} that had been written.`,
  ];
  toast(sentences.filter(Boolean).join(" "));
  view.select(view.model.nodes.get(first));
}

/** Take back this tab's last step. Another tab's, such as one from before a restart, is named and asked about first. */
export function undo(view) {
  save("undo", async () => {
    const reply = await exchange(view, "undo");
    if (reply.undone) return announce(view, reply);
    if (!reply.other) return toast("There is nothing to undo.");
    const question = element("p", {}, `The last step in another or an earlier tab: ${isolated(reply.other.name)}.`);
    const takeBack = async () => announce(view, await exchange(view, "undo", { step: reply.other.number }));
    openDialog("This tab has nothing to undo", question, "Take that step back", (refuse) => save("undo", takeBack, refuse), { cautious: true });
  });
}
