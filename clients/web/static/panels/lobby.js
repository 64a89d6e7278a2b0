// The ways into a hosted match: an invite, or the queue.

import { Lane } from "../api/tasks.js";
import { button, byId, setText } from "../dom.js";
import { enter } from "../game/hosted.js";

/** @import {Server} from "../api/server.js" */
/** @import {Observer} from "../api/tasks.js" */
/** @import {Opening} from "../game/hosted.js" */

export class Lobby {
  #lane;
  #searching = false;
  #buttons;

  /**
   * @param {Server} server
   * @param {Observer} observer
   * @param {() => Partial<Rules>} rules
   * @param {(opening: Opening) => void} entered
   */
  constructor(server, observer, rules, entered) {
    this.#lane = new Lane(observer);
    const invite = async (/** @type {AbortSignal} */ signal) => {
      this.#searching = false;
      entered(await enter.byInviting(server, rules(), signal));
    };
    const search = async (/** @type {AbortSignal} */ signal) => {
      this.#searching = true;
      const allowAi = byId("allow-ai", HTMLInputElement).checked;
      entered(await enter.byPairing(server, rules(), allowAi, signal));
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
    setText(byId("find-opponent"), searching ? "Stop looking" : "Random opponent");
    setText(byId("lobby-note"), searching ? "Looking for someone who wants these rules…" : "");
  }
}
