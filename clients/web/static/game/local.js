// A game that this page keeps, by the stateless EngineService: against the computer, or for two.

import { Lane, pause } from "../api/tasks.js";
import { linkToSetup } from "./link.js";
import { SIDES, positionAt } from "./positions.js";

/** @import {Server} from "../api/server.js" */
/** @import {Observer} from "../api/tasks.js" */
/** @import {Setup} from "./link.js" */

// Most answers take a millisecond. The player's stone should land before the reply falls.
const SHORTEST_THOUGHT_MS = 400;

export class LocalGame {
  /** @type {Exchange[]} By the ply that each led to; the one that opened the game is at 0. */
  exchanges;
  /** Why the last move tried was illegal. */
  refusal = "";
  /** @type {number | null} Where an undo under way leads. */
  #undoingTo = null;
  #server;
  #observer;
  #lane;

  /**
   * @param {Server} server
   * @param {Observer} observer
   * @param {Setup} setup
   * @param {AbortSignal} signal
   */
  static async open(server, observer, setup, signal) {
    const { rules, moves } = setup;
    const position = moves ? { rules, moves } : { rules };
    const [described, opening] = await Promise.all([
      server.call("EngineService/DescribeRules", { rules }, signal),
      server.call("EngineService/GetState", { position }, signal),
    ]);
    return new LocalGame(server, observer, setup, described.response, opening);
  }

  /**
   * @param {Server} server
   * @param {Observer} observer
   * @param {Setup} setup
   * @param {Description} description
   * @param {Exchange<"EngineService/GetState">} opening
   */
  constructor(server, observer, setup, description, opening) {
    this.#server = server;
    this.#observer = observer;
    this.#lane = new Lane(observer);
    this.description = description;
    this.state = opening.response.state;
    this.exchanges = [opening];
    const secondToMove = this.state.toMove === "SIDE_SECOND";
    /** @type {Setup} */
    this.setup = { ...setup, moves: undefined, you: setup.you ?? SIDES[Number(secondToMove)] };
  }

  get rules() {
    return this.setup.rules;
  }

  /** Null when one person, or two at one device, play both sides. */
  get yourSide() {
    return this.setup.opponent === "none" ? null : (this.setup.you ?? null);
  }

  get over() {
    return this.state.outcome !== "OUTCOME_ONGOING";
  }

  get yourTurn() {
    return !this.over && (!this.yourSide || this.state.toMove === this.yourSide);
  }

  get canMove() {
    return this.yourTurn && !this.#lane.busy;
  }

  get canUndo() {
    return this.#undoTarget >= 0;
  }

  get link() {
    return linkToSetup({ ...this.setup, moves: this.state.position.moves });
  }

  /** The last earlier ply at which the player was to move. */
  get #undoTarget() {
    const before = ((this.#lane.busy ? this.#undoingTo : null) ?? this.state.ply) - 1;
    return this.yourSide && SIDES[before % 2] !== this.yourSide ? before - 1 : before;
  }

  start() {
    this.#undoingTo = null;
    this.#lane.run((signal) => this.#reply(signal));
  }

  close() {
    this.#lane.cancel();
  }

  /**
   * Changes who plays, and keeps the position.
   * @param {Setup} setup
   */
  setPlayers({ opponent, depth, you }) {
    this.setup = { ...this.setup, opponent, depth, you };
    this.start();
  }

  /** @param {Partial<Cell>} move */
  play(move) {
    this.#undoingTo = null;
    const request = { position: positionAt(this.rules, this.state), move };
    this.#lane.run(async (signal) => {
      if (this.yourTurn) {
        const exchange = await this.#server.call("EngineService/ValidateMove", request, signal);
        if (exchange.response.legal) this.#advance(exchange);
        else this.refusal = exchange.response.message;
      }
      await this.#reply(signal);
    });
  }

  undo() {
    const ply = (this.#undoingTo = this.#undoTarget);
    const position = positionAt(this.rules, this.state, ply);
    this.#lane.run(async (signal) => {
      const exchange = await this.#server.call("EngineService/GetState", { position }, signal);
      this.#advance(exchange);
    });
  }

  /** @param {AbortSignal} signal */
  async #reply(signal) {
    if (this.over || this.yourTurn) return;
    const { opponent, depth } = this.setup;
    const strength =
      opponent === "depth" ? { depth } : { level: `AI_LEVEL_${opponent.toUpperCase()}` };
    const request = { position: positionAt(this.rules, this.state), ...strength };
    const [exchange] = await Promise.all([
      this.#server.call("EngineService/BestMove", request, signal),
      pause(SHORTEST_THOUGHT_MS, signal),
    ]);
    this.#advance(exchange);
  }

  /** @param {Exchange & {response: {state: GameState}}} exchange */
  #advance(exchange) {
    const undone = exchange.response.state.ply < this.state.ply;
    this.state = exchange.response.state;
    this.refusal = "";
    const { ply } = this.state;
    this.exchanges.length = ply + 1;
    if (!undone || !ply || !this.exchanges[ply]) this.exchanges[ply] = exchange;
    this.#observer.changed();
  }
}
