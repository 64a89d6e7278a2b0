// The seat tokens that this browser holds. The tab's own come first, so that two tabs can play each
// other; the browser's let a closed tab come back.

import { browserStore, tabStore } from "../storage.js";

const SEATS_KEPT = 50;

/** 128 random bits. `crypto.randomUUID` is missing from pages served over plain HTTP. */
export function randomToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Newest first.
 * @param {typeof tabStore} store
 */
function seatsIn(store) {
  return (store.get("seats") ?? "").split("\n").map((line) => line.split(" "));
}

/** @param {string} link To a match or an invite. */
export function seatFor(link) {
  return [...seatsIn(tabStore), ...seatsIn(browserStore)].find(([key]) => key === link)?.[1];
}

/**
 * @param {string} link To a match or an invite.
 * @param {string} token
 */
export function keepSeat(link, token) {
  for (const store of [tabStore, browserStore]) {
    const seats = [[link, token], ...seatsIn(store).filter(([key]) => key && key !== link)];
    store.set(
      "seats",
      seats
        .slice(0, SEATS_KEPT)
        .map((seat) => seat.join(" "))
        .join("\n"),
    );
  }
}
