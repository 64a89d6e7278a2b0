// A puzzle: a local game in which the computer defends as long as it can, and so judges each move.

import { LocalGame } from "./local.js";
import { linkToSetup } from "./link.js";
import { SIDES, positionAt } from "./positions.js";

/** @import {Server} from "../api/server.js" */
/** @import {Observer} from "../api/tasks.js" */
/** @import {Setup} from "./link.js" */

const TIME_LIMIT = "10s";
const SEEDS = 1_000_000;

/** The name of today's puzzle, by the player's own calendar. */
export function today() {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export const anotherPuzzle = () => String(Math.floor(Math.random() * SEEDS));

/**
 * Without gravity, a short line seldom leads to a win in 3, and where a line loses, one is slow to
 * prove.
 * @param {Rules} rules
 */
const usualLength = ({ gravity, goal, lineLength }) =>
  gravity || (goal === "GOAL_NORMAL" && lineLength >= 5) ? 3 : 2;

export class PuzzleGame extends LocalGame {
  /** @type {{ply: number, cell: Cell} | null} */
  #hint = null;
  #firstMove;
  #server;

  /**
   * @param {Server} server
   * @param {Observer} observer
   * @param {Setup} setup
   * @param {AbortSignal} signal
   */
  static async open(server, observer, setup, signal) {
    const { rules } = setup;
    const name = setup.puzzle === "today" ? today() : (setup.puzzle ?? "");
    const described = await server.call("EngineService/DescribeRules", { rules }, signal);
    const winIn = setup.winIn ?? usualLength(described.response.rules);
    const request = { rules, winIn, seed: Number(name.replaceAll("-", "")), timeLimit: TIME_LIMIT };
    const opening = await server.call("EngineService/GetPuzzle", request, signal);
    return new PuzzleGame(
      server,
      observer,
      { ...setup, puzzle: name },
      described.response,
      opening,
    );
  }

  /**
   * @param {Server} server
   * @param {Observer} observer
   * @param {Setup} setup
   * @param {Description} description
   * @param {Exchange<"EngineService/GetPuzzle">} opening
   */
  constructor(server, observer, setup, description, opening) {
    super(server, observer, setup, description, opening);
    const { state, solution } = opening.response;
    this.#server = server;
    this.#firstMove = solution[0];
    this.firstPly = state.ply;
    /** The ply by which the game must be won. */
    this.lastPly = state.ply + solution.length;
    this.winIn = opening.request.winIn;
  }

  get yourSide() {
    return SIDES[this.firstPly % 2];
  }

  get solved() {
    const won = this.yourSide === "SIDE_FIRST" ? "OUTCOME_FIRST_WINS" : "OUTCOME_SECOND_WINS";
    return this.state.outcome === won && this.state.ply <= this.lastPly;
  }

  /** What the computer's last move is worth to it, if that move has spoilt the win. */
  get refutation() {
    const { ply } = this.state;
    const response = ply > this.firstPly && this.exchanges[ply]?.response;
    if (!response || !("evaluation" in response)) return null;
    const { proof, pliesToEnd } = response.evaluation;
    const stillLost = proof === "PROOF_LOSS" && ply - 1 + pliesToEnd <= this.lastPly;
    return stillLost ? null : response.evaluation;
  }

  get over() {
    return super.over || !!this.refutation;
  }

  /** The player's own moves that are left. */
  get movesLeft() {
    return Math.ceil((this.lastPly - this.state.ply) / 2);
  }

  get hint() {
    return this.#hint?.ply === this.state.ply ? this.#hint.cell : undefined;
  }

  get link() {
    return linkToSetup(this.setup);
  }

  strength() {
    // Two plies at least, to find a sensible move once the player's own have run out.
    return { depth: Math.max(2, this.lastPly - this.state.ply), timeLimit: TIME_LIMIT };
  }

  showHint() {
    const { state } = this;
    const request = { position: positionAt(this.rules, state), ...this.strength() };
    this.lane.run(async (signal) => {
      const cell =
        state.ply === this.firstPly
          ? this.#firstMove
          : (await this.#server.call("EngineService/BestMove", request, signal)).response.move;
      this.#hint = { ply: state.ply, cell };
    });
  }

  /** @param {Move} move */
  play(move) {
    this.#hint = null;
    super.play(move);
  }
}
