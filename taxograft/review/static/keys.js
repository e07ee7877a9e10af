// Keys on any layout, and the guards that make one press or one double click count once.

const isOtherScript = (key) => /[^\p{ASCII}\p{Script=Latin}]/u.test(key);

/** A Latin layout's letter is taken as typed; another script's by its place on the keyboard. */
function keyName({ key, code }) {
  if (isOtherScript(key) && code.startsWith("Key")) return code.at(-1).toLowerCase();
  return key.length === 1 ? key.toLowerCase() : key;
}

/** Run `moves` for as long as their key is held, and `actions` once for each press. */
export function onKeys(moves, actions) {
  let spent;
  addEventListener("keydown", (event) => {
    // A key that is still held would decide the next proposal, or fill the dialog that it opened.
    if (event.repeat && (event.code === spent || event.key === "Enter")) return event.preventDefault();
    spent = undefined;
    const name = keyName(event);
    const chord = event.ctrlKey || event.metaKey || event.altKey;
    if (event.target.closest("input, select, textarea") || (chord && (name !== "z" || event.shiftKey))) return;
    const dialog = document.querySelector("dialog[open]");
    const choice = [...(dialog?.querySelectorAll("kbd") ?? [])].find((key) => key.textContent === name);
    const act = dialog ? choice && (() => choice.parentElement.click()) : (moves[name] ?? actions[name]);
    if (!act) return;
    event.preventDefault();
    if (act !== moves[name]) spent = event.code;
    act();
  });
}

// By the second click, the button under the pointer may belong to the next proposal or case.
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button, [role=option]")) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("click", ignoreSecondClick, { capture: true });
