// Hand the user their file with what they accepted.

import { ask, inTurn, request } from "./connection.js";
import { closeDialog, openDialog } from "./dialog.js";
import { count, element, isolated, number } from "./ui.js";

const listOf = (texts) => element("ul", {}, texts.map((text) => element("li", {}, isolated(text))));

export async function offerDownload({ proposals }) {
  const { name, additions, synonyms, leftOut } = await ask("summary");
  const added = count(additions, "new concept") + (synonyms ? ` and ${count(synonyms, "synonym")}` : "");
  const undecided = proposals.filter((entry) => entry.state === "undecided").length;
  const content = [
    element("p", {}, `Your file with ${added}. Still undecided: ${number(undecided)}.`),
    leftOut.length > 0 && [element("p", {}, "Left out:"), listOf(leftOut)],
  ];
  const download = async () => {
    const href = URL.createObjectURL(await (await request("download", {})).blob());
    element("a", { href, download: name }).click();
    const notes = await ask("download-notes");
    if (notes.length > 0) {
      closeDialog();
      openDialog(`Notes on ${name}`, listOf(notes), "OK", () => {});
    }
  };
  openDialog(`Download ${name}`, content, "Save file", (refuse) => inTurn(() => download().catch((error) => refuse(error.message))));
}
