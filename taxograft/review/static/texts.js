// A proposal's definitions, synonyms, translations and source, and the dialog that edits them.

import { openDialog } from "./dialog.js";
import { answering } from "./steps.js";
import { button, element, named, quoted, section, soft } from "./ui.js";

const languages = new Intl.DisplayNames(["en"], { type: "language" });

function title(field) {
  const [, kind, tag] = field.match(/^((?:\w+_)?synonyms|[a-z]+)_?(.*)$/);
  const name = kind[0].toUpperCase() + kind.slice(1).replace("_", " ");
  try {
    return tag ? `${name}, ${languages.of(tag)}` : name;
  } catch {
    return `${name}, ${tag}`;
  }
}

export function texts(entry, edit) {
  if (!entry.texts.length) return [];
  const line = ({ field, text, draftedBy }) =>
    element(
      "div",
      { className: "text" },
      element("span", { className: "soft" }, title(field), draftedBy && element("span", { className: "draft", title: `By ${draftedBy}` }, "draft")),
      text ? element("p", { dir: "auto" }, text) : soft("Empty"),
    );
  const drafters = [...new Set(entry.texts.map(({ draftedBy }) => draftedBy).filter(Boolean))];
  return section(
    "Description",
    entry.texts.filter(({ field, text }) => text || field !== "source").map(line),
    drafters.length > 0 && soft("Drafted by ", named(drafters.join(", ")), ". Accepting it writes the drafts, with a source that says so."),
    button("Edit", edit, { key: "d" }),
  );
}

export function editTexts(view, entry) {
  const fields = entry.texts.length ? entry.texts : ["definition", "source"].map((field) => ({ field, text: "" }));
  const inputs = fields.map(({ field, text }) =>
    element(field.startsWith("definition") ? "textarea" : "input", { value: text, dir: "auto", rows: 3 }),
  );
  const rows = fields.map(({ field }, index) => element("label", { className: "text" }, title(field), inputs[index]));
  const send = answering(view, () => {});
  const hint = soft("Clear a field to remove it. Put | between synonyms.");
  openDialog(`Describe ${quoted(entry.label)}`, [rows, hint], "Save and accept", (refuse) => {
    const changed = fields.flatMap(({ field, text }, index) => (inputs[index].value === text ? [] : [[field, inputs[index].value]]));
    const decisions = [{ id: entry.id, decision: "accept", texts: Object.fromEntries(changed) }];
    return send(`describe ${quoted(entry.label)}`, { decisions }, refuse);
  });
}
