// Reads the server's matches.

/** @type {(match: Match, side: SideOrNobody) => Seat} */
export const seatOf = (match, side) => (side === "SIDE_FIRST" ? match.first : match.second);

/** @param {Match} match */
export const isOpen = ({ status }) =>
  status === "MATCH_STATUS_WAITING" || status === "MATCH_STATUS_PLAYING";
