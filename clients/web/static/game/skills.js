// The computer's scale of skills, and the levels that name points on it.

/** @import {Setup} from "./link.js" */

/** @type {Record<string, number>} As in engine.proto. */
export const LEVELS = { easy: 6, normal: 10, hard: 14, perfect: 20 };

/** @param {number} skill */
export const levelAt = (skill) => Object.keys(LEVELS).find((name) => LEVELS[name] === skill);

/**
 * Two players, and a depth, have no skill. A computer that stands in for them plays normally.
 * @param {Setup} setup
 */
export const skillOf = ({ opponent, skill }) =>
  opponent === "skill" ? skill : (LEVELS[opponent] ?? LEVELS.normal);

/** @type {(skill: number) => Pick<Setup, "opponent" | "skill">} */
export const atSkill = (skill) => ({ opponent: levelAt(skill) ?? "skill", skill });

/** @param {number} skill */
export const skillName = (skill) => levelAt(skill) ?? `skill ${skill}`;
