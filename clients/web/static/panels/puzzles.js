// The way into the puzzles, and from one to the next.

import { button, byId, setText } from "../dom.js";
import { anotherPuzzle, today } from "../game/puzzle.js";

/** @import {Setup} from "../game/link.js" */
/** @import {PuzzleGame} from "../game/puzzle.js" */

export class Puzzles {
  /** @type {PuzzleGame | null} */
  #game = null;
  #length = byId("win-in", HTMLSelectElement);
  #buttons;

  /** @param {(choice: Pick<Setup, "puzzle" | "winIn">) => void} open */
  constructor(open) {
    this.#length.addEventListener("change", () =>
      open({ puzzle: this.#game?.setup.puzzle, winIn: Number(this.#length.value) }),
    );
    this.#buttons = {
      today: button("puzzle-today", () => open({ puzzle: today() })),
      next: button("puzzle-next", () => open({ puzzle: anotherPuzzle() })),
      hint: button("puzzle-hint", () => this.#game?.showHint()),
      retry: button("puzzle-retry", () => this.#game?.undo()),
    };
  }

  /**
   * @param {PuzzleGame | null} game
   * @param {boolean} changing
   */
  render(game, changing) {
    this.#game = game;
    const name = game?.setup.puzzle;
    const { today: daily, next, hint, retry } = this.#buttons;
    daily.update({ enabled: name !== today() });
    next.update({ shown: !!game });
    hint.update({ shown: !!game, enabled: !!game?.canMove && !game.hint });
    retry.update({ shown: !!game, enabled: !!game?.over && !game.solved });
    byId("win-in-row").hidden = !game;
    if (game && !changing) this.#length.value = String(game.winIn);
    const title = name === today() ? "Today’s puzzle" : `Puzzle ${name}`;
    setText(byId("puzzles-title"), game ? title : "Puzzles");
  }
}
