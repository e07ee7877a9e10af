// What a tab keeps over a reload: who it is, and where it was.

const kept = JSON.parse(sessionStorage.getItem("tab")) ?? {};

export const tab = { id: crypto.randomUUID(), position: {}, ...kept };

/** Stored only while the page is away, since a duplicated tab gets a copy and must be a tab of its own. */
export function keepPosition(position) {
  sessionStorage.removeItem("tab");
  addEventListener("pageshow", () => sessionStorage.removeItem("tab"));
  addEventListener("pagehide", () => sessionStorage.setItem("tab", JSON.stringify({ id: tab.id, position: position() })));
}
