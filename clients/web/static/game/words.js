// Names for sides, cells, rules and values.

import { SIDES } from "./positions.js";

const NUMBERS = "zero one two three four five six seven eight nine ten".split(" ");

/** @type {Record<string, string[]>} */
const STONE_NAMES = {
  GAME_KIND_CONNECT_FOUR: ["Red", "Yellow"],
  GAME_KIND_TIC_TAC_TOE: ["X", "O"],
  GAME_KIND_GOMOKU: ["Black", "White"],
};

/** @type {Record<Grade, {name: string, mark: string}>} */
export const GRADES = {
  GRADE_BEST: { name: "best", mark: "★" },
  GRADE_GOOD: { name: "good", mark: "✓" },
  GRADE_MISTAKE: { name: "mistake", mark: "?" },
  GRADE_BLUNDER: { name: "blunder", mark: "??" },
};

/** @param {string} text */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} number */
export const signed = (number) => `${number > 0 ? "+" : number < 0 ? "−" : ""}${Math.abs(number)}`;

/** @param {number} seconds */
export function clockText(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @type {(rules: Rules, stone: number) => string} */
export const stoneName = (rules, stone) => STONE_NAMES[rules.game][stone - 1];

/**
 * In Notakto the stones cannot tell the players apart.
 * @param {Rules} rules
 * @param {Side} side
 */
export function sideName(rules, side) {
  const number = SIDES.indexOf(side) + 1;
  return rules.goal === "GOAL_NOTAKTO" ? `Player ${number}` : stoneName(rules, number);
}

/**
 * As in the server's notation: numbers under gravity, else letters.
 * @param {Rules} rules
 * @param {number} column
 */
export function columnName(rules, column) {
  return rules.gravity ? String(column) : String.fromCharCode(96 + column);
}

/** @type {(rules: Rules, cell: Cell) => string} */
export const cellName = (rules, { column, row }) =>
  rules.gravity ? `column ${column}, row ${row}` : columnName(rules, column) + row;

/** @type {(rules: Rules, cell: Cell) => string} */
export const moveName = (rules, cell) =>
  rules.gravity ? `column ${cell.column}` : cellName(rules, cell);

/** @param {Rules} rules */
export const lineName = (rules) => `${NUMBERS[rules.lineLength]} in a row`;

/** @param {Rules} rules */
export function goalSentence(rules) {
  const line = capitalized((rules.exactLength ? "exactly " : "") + lineName(rules));
  if (rules.goal === "GOAL_NORMAL") return `${line} wins.`;
  return `${rules.goal === "GOAL_NOTAKTO" ? "Both play the same stone. " : ""}${line} loses.`;
}

/**
 * A move's worth, short enough for a cell and in full. Distances count one side's moves.
 * @param {Evaluation} evaluation
 */
export function valueWords({ proof, pliesToEnd, distanceExact, estimate }) {
  if (proof === "PROOF_DRAW") return { kind: "draw", short: "=", full: "draw" };
  if (proof === "PROOF_NONE") {
    const short = signed(Math.round(100 * estimate));
    return { kind: "estimate", short, full: `estimate ${short}` };
  }
  const kind = proof === "PROOF_WIN" ? "win" : "loss";
  const moves = Math.ceil(pliesToEnd / 2);
  const full = `${kind} ${distanceExact ? "in" : "within"} ${moves}`;
  return { kind, short: kind[0].toUpperCase() + moves, full };
}
