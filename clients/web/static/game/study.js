// Looking at a game without changing it: earlier positions, hints and the review.

import { Lane } from "../api/tasks.js";
import { HostedGame } from "./hosted.js";
import { positionAt } from "./positions.js";
import { PuzzleGame } from "./puzzle.js";

/** @import {Server} from "../api/server.js" */
/** @import {Observer} from "../api/tasks.js" */
/** @import {Game} from "./hosted.js" */

const HINT_TIME = "2s";
const REVIEW_TIME = "4s";

/** @typedef {MoveReview & {provisional: boolean}} GradedMove */

/**
 * When a review runs out of time, only the grades that rest on two proofs will stand.
 * @param {MoveReview} review
 */
function restsOnProofs({ played, best }) {
  return [played, best].every(({ evaluation }) => /WIN|LOSS/.test(evaluation.proof));
}

export class Study {
  /** @type {GameState | null} */
  #earlier = null;
  /** @type {number | null} The earlier ply last asked for, which may not have come yet. */
  #wantedPly = null;
  /** @type {Analysis | null} */
  analysis = null;
  /** @type {GradedMove[] | null} */
  reviews = null;
  /** The game's moves when last looked at. */
  #moves;
  #wasOver;
  /** @type {string | null} The moves that lead to the position under analysis. */
  #analysed = null;
  #server;
  #observer;
  #game;
  #browsing;
  #analysing;
  #reviewing;

  /**
   * @param {Server} server
   * @param {Observer} observer
   * @param {Game} game
   * @param {boolean} hintsWanted
   */
  constructor(server, observer, game, hintsWanted) {
    this.#server = server;
    this.#observer = observer;
    this.#game = game;
    this.#moves = game.state.position.moves;
    this.#wasOver = game.over;
    this.#browsing = new Lane(observer);
    this.#analysing = new Lane(observer);
    this.#reviewing = new Lane(observer);
    this.hintsWanted = hintsWanted;
  }

  /** The position on show. */
  get state() {
    return this.#earlier ?? this.#game.state;
  }

  get lookingBack() {
    return this.#earlier !== null;
  }

  get reviewing() {
    return this.#reviewing.busy;
  }

  /** Hints were due, and their call ended without any. */
  get hintsFailed() {
    return this.#analysed !== null && !this.analysis && !this.#analysing.busy;
  }

  /** The page gives no help while a match between people is on, or a puzzle is unsolved. */
  get helpAllowed() {
    const game = this.#game;
    if (game instanceof PuzzleGame) return game.solved;
    return !(game instanceof HostedGame) || game.over || game.againstComputer;
  }

  /** Drops what the game has outrun, and starts the analysis that is due. Call it before drawing. */
  catchUp() {
    const game = this.#game;
    if (game.state.position.moves !== this.#moves) {
      this.#moves = game.state.position.moves;
      this.#browsing.cancel();
      this.#reviewing.cancel();
      this.#earlier = this.#wantedPly = this.reviews = null;
    }
    // A result matters more than the earlier position on show.
    if (game.over && !this.#wasOver) this.show(game.state.ply);
    this.#wasOver = game.over;
    const open = this.lookingBack || game.yourTurn || game.over;
    const due = this.hintsWanted && this.helpAllowed && open && this.state.legalMoves.length > 0;
    const moves = due ? (this.state.position.moves ?? "") : null;
    if (moves === this.#analysed) return;
    this.#analysed = moves;
    this.analysis = null;
    this.#analysing.cancel();
    if (!due) return;
    const request = { position: positionAt(game.rules, this.state), timeLimit: HINT_TIME };
    this.#analysing.run((signal) =>
      this.#server.stream("EngineService/Analyze", request, signal, (analysis) => {
        this.analysis = analysis;
        this.#observer.changed();
      }),
    );
  }

  toggleHints() {
    this.hintsWanted = !this.hintsWanted;
    this.#observer.changed();
  }

  /** @param {number} ply Clamped to the game. */
  show(ply) {
    const { rules, state } = this.#game;
    this.#game.refusal = "";
    if (ply >= state.ply || state.ply === 0) {
      this.#browsing.cancel();
      this.#earlier = this.#wantedPly = null;
      this.#observer.changed();
      return;
    }
    this.#wantedPly = Math.max(0, ply);
    const position = positionAt(rules, state, this.#wantedPly);
    this.#browsing.run(async (signal) => {
      const { response } = await this.#server.call("EngineService/GetState", { position }, signal);
      this.#earlier = response.state;
    });
  }

  /** @param {number} plies */
  step(plies) {
    this.show((this.#wantedPly ?? this.#game.state.ply) + plies);
  }

  review() {
    const { rules, state } = this.#game;
    const request = { position: positionAt(rules, state), timeLimit: REVIEW_TIME };
    this.#reviewing.run(async (signal) => {
      const { response } = await this.#server.call("EngineService/ReviewGame", request, signal);
      this.#game.refusal = "";
      this.reviews = response.reviews.map((review) => ({
        ...review,
        provisional: response.stats.timedOut && !restsOnProofs(review),
      }));
    });
  }

  close() {
    for (const lane of [this.#browsing, this.#analysing, this.#reviewing]) lane.cancel();
  }
}
