// The ways into a match. Each gives the exchange that `HostedGame.open` takes.

import { linkToInvite, linkToMatch } from "./link.js";
import { keepSeat, randomToken, seatFor } from "./seats.js";

/** @import {Server} from "../api/server.js" */
/** @typedef {Exchange & {request: {seatToken: string}, response: MatchAnswer}} Opening */

const newSeat = () => ({ seatToken: randomToken(), requestId: randomToken() });

/**
 * The server reads a code whatever its case and spacing.
 * @param {string} code
 */
export const inviteKey = (code) => linkToInvite(code.toUpperCase().replace(/[\s-]/g, ""));

export const enter = {
  /** @type {(server: Server, terms: InviteTerms, signal: AbortSignal) => Promise<Opening>} */
  byInviting: (server, terms, signal) =>
    server.call("MatchService/CreateMatch", { ...newSeat(), ...terms }, signal),

  /** @type {(server: Server, terms: PairingTerms, signal: AbortSignal) => Promise<Opening>} */
  byPairing: (server, terms, signal) =>
    server.call("MatchService/FindMatch", { ...newSeat(), ...terms }, signal),

  /** @type {(server: Server, inviteCode: string, identity: Identity, signal: AbortSignal) => Promise<Opening>} */
  byInvite(server, inviteCode, identity, signal) {
    // Kept before the call, or a reload before its answer would lose the seat.
    const seatToken = seatFor(inviteKey(inviteCode)) ?? randomToken();
    keepSeat(inviteKey(inviteCode), seatToken);
    const request = { ...newSeat(), seatToken, inviteCode, ...identity };
    return server.call("MatchService/JoinMatch", request, signal);
  },

  /** @type {(server: Server, matchId: string, signal: AbortSignal) => Promise<Opening>} */
  byId(server, matchId, signal) {
    const seatToken = seatFor(linkToMatch(matchId)) ?? "";
    return server.call("MatchService/GetMatch", { matchId, seatToken }, signal);
  },
};
