// Over HTTP/1.1 a browser has six connections to a server, for all its tabs together. Calls that stay
// open could take them all, and no move would get through. So the tabs tell each other of such calls,
// and only the newest few go on.

const MOST_HELD = 3;

/** @typedef {{claim: string, since: number} | {release: string}} Notice */

const channel = new BroadcastChannel("inarow.connections");
/** @type {Map<string, {since: number, newer: Set<string>, lose: () => void}>} This tab's claims. */
const claims = new Map();

channel.addEventListener("message", (/** @type {MessageEvent<Notice>} */ { data }) => {
  for (const [id, { since, newer, lose }] of claims) {
    if ("release" in data) newer.delete(data.release);
    else if (data.since > since || (data.since === since && data.claim > id)) newer.add(data.claim);
    if (newer.size >= MOST_HELD) lose();
  }
});
addEventListener("pagehide", () => claims.forEach((_, id) => channel.postMessage({ release: id })));

/**
 * Runs a long call. Gives null if the call had to make way for those of other tabs.
 * @template T
 * @param {AbortSignal} signal
 * @param {(signal: AbortSignal) => Promise<T>} call
 */
export async function holdConnection(signal, call) {
  const [id, since] = [String(Math.random()), Date.now()];
  const displaced = new AbortController();
  claims.set(id, { since, newer: new Set(), lose: () => displaced.abort() });
  channel.postMessage({ claim: id, since });
  try {
    return await call(AbortSignal.any([signal, displaced.signal]));
  } catch (error) {
    signal.throwIfAborted();
    if (displaced.signal.aborted) return null;
    throw error;
  } finally {
    claims.delete(id);
    channel.postMessage({ release: id });
  }
}
