// The frame of every question.

import { button, byId, element } from "./ui.js";

export const closeDialog = () => byId("dialog").close();

/**
 * `confirm` gets a function that shows why the answer was refused, and is false once the dialog is gone.
 * The dialog stays, with all that was typed, until `confirm` has ended without a refusal.
 */
export function openDialog(title, content, verb, confirm, { key, others = [], cautious } = {}) {
  const dialog = byId("dialog");
  const refusal = element("p", { className: "refusal", role: "alert", hidden: true });
  const submit = element("button", { className: "primary" }, verb, key && [" ", element("kbd", {}, key)]);
  const isShown = () => dialog.open && form.isConnected;
  const refuse = (cause) => isShown() && Object.assign(refusal, { textContent: cause, hidden: false });
  let busy = false;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = refusal.hidden = true;
    await confirm(refuse);
    busy = false;
    if (refusal.hidden && isShown()) closeDialog();
  };
  const cancel = button("Cancel", closeDialog);
  const menu = element("menu", {}, cancel, others, submit);
  const form = element("form", { onsubmit }, element("h2", {}, title), content, refusal, menu);
  const input = form.querySelector("input:not([type=radio]), textarea");
  (input ?? (cautious ? cancel : submit)).autofocus = true;
  dialog.replaceChildren(form);
  dialog.showModal();
  input?.select();
}
