// The call behind the move on show, as a command to copy.

import { commandFor, formatJson } from "../api/commands.js";
import { byId, changeDetector, html, setText } from "../dom.js";
import { copyButton } from "./clipboard.js";

const HIDDEN_TOKEN = "••••••••";

/**
 * Sets JSON's keys apart from its values.
 * @param {string} text
 */
function highlighted(text) {
  return text
    .split(/("[^"\n]*":?)/)
    .map((part, index) =>
      index % 2 ? html("span", { class: part.endsWith(":") ? "key" : "string" }, part) : part,
    );
}

export class RequestPanel {
  #tools = byId("tool", HTMLFormElement);
  #changed = changeDetector();
  #command = "";

  /** @param {() => void} changed */
  constructor(changed) {
    this.#tools.addEventListener("change", changed);
    copyButton("copy-command", () => this.#command);
  }

  /**
   * @param {Exchange[]} exchanges By ply, with gaps for the moves that this page did not ask for.
   * @param {number} ply
   * @param {boolean} bearer
   */
  render(exchanges, ply, bearer) {
    const index = exchanges.findLastIndex((exchange, at) => exchange && at <= ply);
    const tool = String(new FormData(this.#tools).get("tool"));
    if (!this.#changed(exchanges[index], tool, bearer)) return;
    const { method, request, response, milliseconds } = exchanges[index];
    this.#command = commandFor(tool, method, request, bearer);
    // The seat token is copied, but kept off the screen.
    const secret = "seatToken" in request && request.seatToken;
    const shown = secret ? this.#command.replace(secret, HIDDEN_TOKEN) : this.#command;
    byId("command").replaceChildren(...highlighted(shown));
    byId("response").replaceChildren(...highlighted(formatJson(response, 39)));
    setText(byId("request-method"), method.split("/")[1]);
    setText(
      byId("request-note"),
      `${index ? `move ${index} · ` : ""}${Math.round(milliseconds)} ms`,
    );
  }
}
