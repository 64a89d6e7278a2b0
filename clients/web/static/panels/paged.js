// A list in a card that folds, read a page at a time and only while it is open.

import { Lane } from "../api/tasks.js";
import { button, byId, changeDetector, setText } from "../dom.js";

/** @import {Observer} from "../api/tasks.js" */
/** @typedef {(pageToken: string, signal: AbortSignal) => Promise<{rows: Node[], next: string}>} Reader */

export class PagedList {
  #changed = changeDetector();
  #next = "";
  #loaded = false;
  #id;
  #lane;
  #read;
  #more;

  /**
   * @param {string} id Of the card, and the start of its parts' ids.
   * @param {Observer} observer
   * @param {Reader} read
   */
  constructor(id, observer, read) {
    this.#id = id;
    this.#lane = new Lane(observer);
    this.#read = read;
    this.#more = button(`${id}-more`, () => this.#load(this.#next));
    byId(id).addEventListener("toggle", observer.changed);
  }

  /**
   * @param {boolean} shown
   * @param {string} ifEmpty
   * @param {unknown[]} basis When any of these changes, the list is read afresh.
   */
  render(shown, ifEmpty, ...basis) {
    const card = byId(this.#id, HTMLDetailsElement);
    card.hidden = !shown;
    const open = shown && card.open;
    if (this.#changed(open, ...basis) && open) this.#load("");
    const empty = this.#loaded && !byId(`${this.#id}-rows`).childElementCount && !this.#next;
    setText(byId(`${this.#id}-note`), empty ? ifEmpty : "");
    this.#more.update({ shown: !!this.#next, enabled: !this.#lane.busy });
  }

  /** @param {string} pageToken */
  #load(pageToken) {
    this.#lane.run(async (signal) => {
      const { rows, next } = await this.#read(pageToken, signal);
      byId(`${this.#id}-rows`)[pageToken ? "append" : "replaceChildren"](...rows);
      this.#next = next;
      this.#loaded = true;
    });
  }
}
