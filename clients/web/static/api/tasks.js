// Cancellable work.

/**
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export function pause(milliseconds, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort, { once: true });
    setTimeout(() => {
      signal.removeEventListener("abort", abort);
      resolve();
    }, milliseconds);
  });
}

/**
 * @typedef {object} Observer
 * @property {() => void} changed Something on show may have changed.
 * @property {(error: unknown, retry?: () => void) => void} failed
 */

/**
 * Runs one task at a time: a new one cancels the one before. Every call and pause throws once its
 * signal is aborted, so a cancelled task never gets to apply a stale answer.
 */
export class Lane {
  /** @type {AbortController | null} */
  #current = null;
  #observer;

  /** @param {Observer} observer */
  constructor(observer) {
    this.#observer = observer;
  }

  get busy() {
    return this.#current !== null;
  }

  /** @param {(signal: AbortSignal) => Promise<void>} task */
  async run(task) {
    this.cancel();
    const controller = (this.#current = new AbortController());
    this.#observer.changed();
    try {
      await task(controller.signal);
    } catch (error) {
      if (!controller.signal.aborted) this.#observer.failed(error, () => this.run(task));
    }
    if (this.#current === controller) this.#current = null;
    this.#observer.changed();
  }

  cancel() {
    this.#current?.abort();
    this.#current = null;
  }
}
