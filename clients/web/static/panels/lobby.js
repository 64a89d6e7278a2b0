// The ways into a hosted match: an invite, or the queue.

import { holdConnection } from "../api/connections.js";
import { Lane } from "../api/tasks.js";
import { button, byId, setText } from "../dom.js";
import { enter } from "../game/hosted.js";

/** @import {Server} from "../api/server.js" */
/** @import {Observer} from "../api/tasks.js" */
/** @import {Opening} from "../game/hosted.js" */
/** @import {Setup} from "../game/link.js" */

/** @param {string} opponent A match's computer plays at a level, and not at a depth. */
const standInLevel = (opponent) => (["none", "depth"].includes(opponent) ? "normal" : opponent);

export class Lobby {
  #lane;
  #searching = false;
  #buttons;
  #setup;

  /**
   * @param {Server} server
   * @param {Observer} observer
   * @param {() => Setup} setup
   * @param {(opening: Opening) => void} entered
   */
  constructor(server, observer, setup, entered) {
    this.#lane = new Lane(observer);
    this.#setup = setup;
    const invite = async (/** @type {AbortSignal} */ signal) => {
      this.#searching = false;
      entered(await enter.byInviting(server, setup().rules, signal));
    };
    const search = async (/** @type {AbortSignal} */ signal) => {
      this.#searching = true;
      const { rules, opponent } = setup();
      const standIn = byId("allow-ai", HTMLInputElement).checked
        ? { allowAi: true, aiLevel: `AI_LEVEL_${standInLevel(opponent).toUpperCase()}` }
        : {};
      const found = await holdConnection(signal, (held) =>
        enter.byPairing(server, rules, standIn, held),
      );
      if (!found)
        throw new Error("Too many other tabs have a match open, so this one stopped looking.");
      entered(found);
    };
    this.#buttons = {
      invite: button("invite-friend", () => this.#lane.run(invite)),
      find: button("find-opponent", () => {
        if (!this.#lane.busy) return void this.#lane.run(search);
        this.cancel();
        observer.changed();
      }),
    };
  }

  /** Leaves the queue. */
  cancel() {
    this.#lane.cancel();
  }

  /** @param {boolean} matchesEnabled */
  render(matchesEnabled) {
    const { busy } = this.#lane;
    const searching = busy && this.#searching;
    byId("lobby-on").hidden = !matchesEnabled;
    byId("lobby-off").hidden = matchesEnabled;
    this.#buttons.invite.update({ enabled: !busy });
    this.#buttons.find.update({ enabled: !busy || searching });
    byId("allow-ai", HTMLInputElement).disabled = searching;
    if (!searching) setText(byId("stand-in-level"), standInLevel(this.#setup().opponent));
    setText(byId("find-opponent"), searching ? "Stop looking" : "Random opponent");
    setText(byId("lobby-note"), searching ? "Looking for someone who wants these rules…" : "");
  }
}
