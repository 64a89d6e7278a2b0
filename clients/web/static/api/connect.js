// One attempt at a call, in the Connect protocol with JSON.

import { RpcError, errorFromJson, errorFromResponse } from "./errors.js";

// A streamed message follows one byte of flags and a big-endian 32-bit length.
const ENVELOPE_BYTES = 5;
const END_OF_STREAM = 2;

/** @typedef {{signal: AbortSignal, token: string | null, keepalive?: boolean}} Attempt */

/**
 * Relative to the page, so that a proxy may serve both under a prefix.
 * @param {Method} method
 */
export function urlOf(method) {
  return new URL(`inarow.v1.${method}`, document.baseURI).href;
}

/**
 * @param {Method} method
 * @param {string} contentType
 * @param {BodyInit} body
 * @param {Attempt} attempt
 */
async function post(method, contentType, body, { signal, token, keepalive }) {
  const headers = new Headers({ "content-type": contentType, "connect-protocol-version": "1" });
  if (token) headers.set("authorization", `Bearer ${token}`);
  const response = await fetch(urlOf(method), {
    method: "POST",
    headers,
    body,
    signal,
    keepalive,
  }).catch(lost);
  if (!response.ok) throw await errorFromResponse(response);
  return response;
}

/** @returns {never} */
function lost() {
  throw new RpcError("unavailable", "The server does not answer.");
}

/**
 * @template {Method} M
 * @param {M} method
 * @param {RequestOf<M>} request
 * @param {Attempt} attempt
 * @returns {Promise<ResponseOf<M>>}
 */
export async function unary(method, request, attempt) {
  const response = await post(method, "application/json", JSON.stringify(request), attempt);
  return response.json().catch(lost);
}

/**
 * @template {Method} M
 * @param {M} method
 * @param {RequestOf<M>} request
 * @param {Attempt} attempt
 * @returns {AsyncGenerator<ResponseOf<M>>}
 */
export async function* serverStream(method, request, attempt) {
  const payload = new TextEncoder().encode(JSON.stringify(request));
  const body = joined(new Uint8Array(ENVELOPE_BYTES), payload);
  new DataView(body.buffer).setUint32(1, payload.length);
  const response = await post(method, "application/connect+json", body, attempt);
  const reader = response.body?.getReader() ?? lost();

  let unread = new Uint8Array();
  const take = async (/** @type {number} */ count) => {
    while (unread.length < count) {
      const chunk = await reader.read().catch(lost);
      unread = joined(unread, chunk.value ?? lost());
    }
    const taken = unread.slice(0, count);
    unread = unread.subarray(count);
    return taken;
  };

  for (;;) {
    const envelope = new DataView((await take(ENVELOPE_BYTES)).buffer);
    const message = JSON.parse(new TextDecoder().decode(await take(envelope.getUint32(1))));
    if (envelope.getUint8(0) & END_OF_STREAM) {
      if (message.error) throw errorFromJson(message.error);
      return;
    }
    yield message;
  }
}

/**
 * @param {Uint8Array} head
 * @param {Uint8Array} tail
 */
function joined(head, tail) {
  const bytes = new Uint8Array(head.length + tail.length);
  bytes.set(head);
  bytes.set(tail, head.length);
  return bytes;
}
