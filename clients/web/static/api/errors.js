// A failed call, read from Connect's JSON form of an error.

export class RpcError extends Error {
  /**
   * @param {string} code A Connect code, such as "invalid_argument".
   * @param {string} message
   * @param {number} [retryMs] The wait that the server asked for.
   */
  constructor(code, message, retryMs) {
    super(message);
    this.code = code;
    this.retryMs = retryMs;
  }
}

/**
 * Reads google.rpc.RetryInfo, which is two headers and then a Duration's two varint fields.
 * @param {string} base64
 */
function retryMilliseconds(base64) {
  const bytes = Array.from(atob(base64), (character) => character.charCodeAt(0)).slice(2);
  const varint = () => {
    let value = 0;
    for (let scale = 1, byte = 128; byte >= 128; scale *= 128) {
      byte = bytes.shift() ?? 0;
      value += (byte & 127) * scale;
    }
    return value;
  };
  let milliseconds = 0;
  while (bytes.length) milliseconds += varint() >> 3 === 1 ? varint() * 1e3 : varint() / 1e6;
  return milliseconds;
}

/** @param {{code: string, message?: string, details?: {type: string, value: string}[]}} body */
export function errorFromJson({ code, message, details }) {
  const retry = details?.find((detail) => detail.type === "google.rpc.RetryInfo");
  return new RpcError(code, message || code, retry && retryMilliseconds(retry.value));
}

/** @param {Response} response */
export async function errorFromResponse(response) {
  const body = await response.json().catch(() => null);
  if (typeof body?.code === "string") return errorFromJson(body);
  // Not the server's own answer, so a proxy's.
  const message = `The server answered with HTTP status ${response.status}.`;
  if (response.status === 401) return new RpcError("unauthenticated", message);
  if (response.status === 429) return new RpcError("resource_exhausted", message, 1000);
  return new RpcError(
    [502, 503, 504].includes(response.status) ? "unavailable" : "unknown",
    message,
  );
}
