// Who is playing: a name of the player's own choosing and, once signed in, an ID token. Every tab of
// the browser shares them.

import { Lane } from "../api/tasks.js";
import { browserStore } from "../storage.js";
import { leaveToSignIn, returnFromSignIn } from "./openid.js";

/** @import {Server} from "../api/server.js" */
/** @import {Observer} from "../api/tasks.js" */

// A token is dropped this long before it expires, so that no call carries a stale one.
const MARGIN_S = 30;

export class Account {
  /** @type {boolean | undefined} Whether the server has a provider; unset until it is asked. */
  offered;
  #server;
  #lane;

  /**
   * @param {Server} server
   * @param {Observer} observer
   */
  constructor(server, observer) {
    this.#server = server;
    this.#lane = new Lane(observer);
    addEventListener("storage", observer.changed);
  }

  get name() {
    return browserStore.get("name") ?? "";
  }

  set name(name) {
    // Pasted text may hold characters that cannot be seen, and that the server would refuse.
    browserStore.set(
      "name",
      name.replace(/(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, "").trim(),
    );
  }

  get idToken() {
    const [expiry, token] = (browserStore.get("id") ?? "").split(" ");
    return this.offered !== false && Number(expiry) > Date.now() ? token : undefined;
  }

  /** What a request for a seat says of the player. */
  get identity() {
    return { displayName: this.name || undefined, idToken: this.idToken };
  }

  /** Call before the address is read as a link. Throws if a sign-in has failed. */
  finishSignIn() {
    const grant = returnFromSignIn();
    if (!grant) return;
    browserStore.set("id", `${Date.now() + 1000 * (grant.seconds - MARGIN_S)} ${grant.idToken}`);
  }

  /** Call once the server is known to host matches. */
  lookForProvider() {
    if (this.offered !== undefined || this.#lane.busy) return;
    this.#lane.run(async (signal) => {
      // Guests lose nothing by a failure, so it is not worth a notice.
      const offer = await this.#describe(signal).catch(() => signal.throwIfAborted());
      this.offered = !!offer?.issuer;
    });
  }

  signIn() {
    this.#lane.run(async (signal) => {
      const offer = await this.#describe(signal);
      if (!offer.authorizationEndpoint)
        throw new Error("The server cannot reach its sign-in provider.");
      leaveToSignIn(offer);
    });
  }

  signOut() {
    browserStore.set("id", "");
  }

  /** @param {AbortSignal} signal */
  async #describe(signal) {
    return (await this.#server.call("MatchService/DescribeSignIn", {}, signal)).response;
  }
}
