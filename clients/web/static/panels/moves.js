// The list of moves, with their grades after a review.

import { stoneIcon } from "../board/stones.js";
import { button, byId, changeDetector, html, setText } from "../dom.js";
import { reviewSentence } from "../game/commentary.js";
import { SIDES, movesOf, stoneOf } from "../game/positions.js";
import { GRADES, counted, sideName } from "../game/words.js";

/** @import {Game} from "../game/hosted.js" */
/** @import {GradedMove, Study} from "../game/study.js" */

/**
 * @param {Rules} rules
 * @param {GradedMove[]} reviews
 * @param {Side} side
 */
function summary(rules, reviews, side) {
  const own = reviews.filter((review) => review.side === side);
  const unproven = own.filter((review) => review.provisional).length;
  const count = (/** @type {Grade} */ grade) =>
    own.filter((review) => !review.provisional && review.grade === grade).length;
  const faults = `${counted(count("GRADE_MISTAKE"), "mistake")}, ${counted(count("GRADE_BLUNDER"), "blunder")}`;
  return html(
    "li",
    {},
    html("strong", {}, `${sideName(rules, side)}: `),
    `${count("GRADE_BEST")} best, ${faults}${unproven ? `, ${unproven} unproven` : ""}`,
  );
}

export class Moves {
  #list = byId("moves");
  #listChanged = changeDetector();
  #currentChanged = changeDetector();
  #back;
  #forward;

  /** @param {() => Study | undefined} study */
  constructor(study) {
    this.#back = button("step-back", () => study()?.step(-1));
    this.#forward = button("step-forward", () => study()?.step(1));
    this.#list.addEventListener("click", ({ target }) => {
      const move = target instanceof Element && target.closest("button");
      if (move) study()?.show(Number(move.value));
    });
  }

  /**
   * @param {Game} game
   * @param {Study} study
   */
  render(game, study) {
    const { rules } = game.description;
    const { reviews } = study;
    const moves = game.state.position.moves;
    if (this.#listChanged(rules, moves, reviews)) {
      this.#list.replaceChildren(
        ...movesOf(game.state).map((move, index) => {
          const side = SIDES[index % 2];
          const review = reviews?.[index];
          const name = `Move ${index + 1}, ${sideName(rules, side)}, ${rules.gravity ? "column " : ""}${move}`;
          const label = review ? `${name}. ${reviewSentence(rules, review)}` : name;
          const grade = review ? GRADES[review.grade] : { name: "", mark: "" };
          const parts = [
            stoneIcon(rules, stoneOf(rules, side)),
            move,
            review?.provisional
              ? html("span", { class: "grade provisional" }, `(${grade.mark})`)
              : html("span", { class: `grade ${grade.name}` }, grade.mark),
          ];
          return html(
            "li",
            {},
            html(
              "button",
              { type: "button", value: index + 1, "aria-label": label, title: label },
              ...parts,
            ),
          );
        }),
      );
      byId("review-summary").replaceChildren(
        ...(reviews ? SIDES.map((side) => summary(rules, reviews, side)) : []),
      );
    }
    const { ply } = study.state;
    if (this.#currentChanged(rules, moves, reviews, ply)) this.#markCurrent(ply);
    const unproven = reviews?.some((review) => review.provisional);
    const note = unproven ? "Time ran out. A longer look may change a grade in brackets." : "";
    setText(byId("moves-note"), study.reviewing ? "Reviewing…" : moves ? note : "No moves yet.");
    this.#back.update({ enabled: ply > 0 });
    this.#forward.update({ enabled: study.lookingBack });
  }

  /** @param {number} ply */
  #markCurrent(ply) {
    for (const move of this.#list.querySelectorAll("button")) {
      const current = Number(move.value) === ply;
      move.setAttribute("aria-current", String(current));
      move.tabIndex = current || (!ply && move.value === "1") ? 0 : -1;
      // Not scrollIntoView, which on a phone would scroll the board away as well.
      if (current)
        this.#list.scrollTop = move.offsetTop - (this.#list.clientHeight - move.offsetHeight) / 2;
    }
  }
}
