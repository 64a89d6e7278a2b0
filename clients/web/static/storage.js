// Web storage that degrades to memory where the browser refuses it.

/** @param {"localStorage" | "sessionStorage"} area */
function store(area) {
  /** @type {Map<string, string>} */
  const unsaved = new Map();
  return {
    /** @param {string} key */
    get(key) {
      try {
        return unsaved.get(key) ?? window[area].getItem(`inarow.${key}`);
      } catch {
        return null;
      }
    },
    /**
     * @param {string} key
     * @param {string} value
     */
    set(key, value) {
      try {
        window[area].setItem(`inarow.${key}`, value);
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
    },
  };
}

export const tabStore = store("sessionStorage");
export const browserStore = store("localStorage");
