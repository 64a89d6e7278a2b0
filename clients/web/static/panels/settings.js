// The form for the rules and the players.

import { byId } from "../dom.js";
import { DEFAULT_SETUP } from "../game/link.js";

/** @import {Setup} from "../game/link.js" */

const NUMBERS = /** @type {const} */ (["width", "height", "lineLength"]);
const FLAGS = /** @type {const} */ (["gravity", "exactLength"]);

export class Settings {
  /** What the form shows. */
  setup = DEFAULT_SETUP;
  #form = byId("settings", HTMLFormElement);
  /** @type {EventTarget | null} The answer to one change must not overwrite the next, half typed. */
  #typingIn = null;

  /**
   * @param {(setup: Setup) => void} rulesChanged
   * @param {(setup: Setup) => void} playersChanged
   */
  constructor(rulesChanged, playersChanged) {
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("input", ({ target }) => (this.#typingIn = target));
    this.#form.addEventListener("change", ({ target }) => {
      this.#typingIn = null;
      if (!(target instanceof HTMLInputElement) || !target.reportValidity()) return;
      if (target.closest("#players")) {
        this.setup = { ...this.setup, ...this.#players() };
        this.#showPlayers();
        playersChanged(this.setup);
      } else {
        this.setup = { ...this.setup, rules: this.#rulesAfter(target) };
        rulesChanged(this.setup);
      }
    });
  }

  /**
   * @param {Setup} setup
   * @param {Description} description
   */
  show(setup, { rules, limits }) {
    this.setup = setup;
    for (const name of /** @type {const} */ (["game", "topology", "goal"])) {
      this.#field(name).value = rules[name];
    }
    for (const name of NUMBERS) {
      const line = name === "lineLength";
      const field = this.#field(name);
      field.min = String(line ? limits.minLineLength : limits.minSide);
      field.max = String(line ? limits.maxLineLength : limits.maxSide);
      if (field !== this.#typingIn) field.value = String(rules[name]);
    }
    for (const name of FLAGS) this.#field(name).checked = rules[name];
    this.#showPlayers();
  }

  #showPlayers() {
    const { opponent, depth, you } = this.setup;
    const computer = opponent !== "none";
    this.#field("against").value = computer ? "computer" : "none";
    if (computer) this.#field("level").value = opponent;
    this.#field("depth").value = String(depth);
    this.#field("you").value = you ?? "SIDE_FIRST";
    byId("computer-settings").hidden = !computer;
    byId("depth-row").hidden = opponent !== "depth";
  }

  #players() {
    const depth = this.#field("depth");
    return {
      opponent: this.#field("against").value === "none" ? "none" : this.#field("level").value,
      depth: depth.validity.valid ? depth.valueAsNumber : this.setup.depth,
      you: /** @type {Side} */ (this.#field("you").value),
    };
  }

  /**
   * @param {HTMLInputElement} input
   * @returns {Partial<Rules>}
   */
  #rulesAfter({ name, type, value, checked, valueAsNumber }) {
    const { rules } = this.setup;
    // Another game brings its own size and line.
    if (name === "game") return { game: value, topology: rules.topology, goal: rules.goal };
    return {
      ...rules,
      [name]: type === "checkbox" ? checked : type === "number" ? valueAsNumber : value,
    };
  }

  /**
   * An input, or a group of radio buttons, which has a `value` too.
   * @param {string} name
   */
  #field(name) {
    return /** @type {HTMLInputElement} */ (this.#form.elements.namedItem(name));
  }
}
