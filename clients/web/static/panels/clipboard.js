// Copy buttons.

import { button, byId, html, setText } from "../dom.js";

const CONFIRMATION_MS = 1600;

/** @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page served over plain HTTP, as on an office network, has no navigator.clipboard.
    const focused = document.activeElement;
    const scratch = document.body.appendChild(
      html("textarea", { class: "unseen", readonly: "" }, text),
    );
    scratch.select();
    const copied = document.execCommand("copy");
    scratch.remove();
    if (focused instanceof HTMLElement) focused.focus();
    return copied;
  }
}

/**
 * @param {string} id A button whose last child is its label.
 * @param {() => string} text
 */
export function copyButton(id, text) {
  const label = byId(id).lastElementChild ?? byId(id);
  const usual = label.textContent ?? "";
  label.setAttribute("aria-live", "polite");
  return button(id, async () => {
    setText(label, (await copy(text())) ? "Copied" : "Not copied");
    setTimeout(() => setText(label, usual), CONFIRMATION_MS);
  });
}
