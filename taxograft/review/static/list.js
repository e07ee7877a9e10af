// A list that draws only the rows in sight, so that its length does not matter.

import { element } from "./ui.js";

const ROW_HEIGHT = 30;
const SPARE_ROWS = 8;

export class List {
  rows = [];

  constructor(viewport, drawRow) {
    this.viewport = viewport;
    this.drawRow = drawRow;
    this.canvas = viewport.appendChild(element("div"));
    viewport.addEventListener("scroll", () => this.draw());
    addEventListener("resize", () => this.draw());
  }

  show(rows, whenEmpty = "") {
    this.rows = rows;
    this.whenEmpty = whenEmpty;
    this.canvas.style.height = rows.length ? `${rows.length * ROW_HEIGHT}px` : "";
    this.draw();
  }

  reveal(index) {
    const { viewport } = this;
    const margin = Math.min(3 * ROW_HEIGHT, viewport.clientHeight / 3);
    const lowest = (index + 1) * ROW_HEIGHT + margin - viewport.clientHeight;
    viewport.scrollTop = Math.min(Math.max(viewport.scrollTop, lowest), index * ROW_HEIGHT - margin);
    this.draw();
  }

  draw() {
    const first = Math.max(0, Math.floor(this.viewport.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const length = Math.ceil(this.viewport.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const nodes = this.rows.slice(first, first + length).map((row, offset) => {
      const node = Object.assign(this.drawRow(row), { role: "treeitem" });
      node.style.top = `${(first + offset) * ROW_HEIGHT}px`;
      return node;
    });
    if (!this.rows.length) nodes.push(element("p", { className: "empty" }, this.whenEmpty));
    this.canvas.replaceChildren(...nodes);
  }
}
