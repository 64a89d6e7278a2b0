// A call as a shell command.

import { urlOf } from "./connect.js";

// The page cannot learn the gRPC address, so grpcurl gets the default port on the page's host.
const GRPC_PORT = 50051;

/**
 * JSON with each value on one line if it fits there.
 * @param {unknown} value
 * @param {number} width
 * @returns {string}
 */
export function formatJson(value, width, indent = "", keyLength = 0) {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const flat = JSON.stringify(value, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");
  const list = Array.isArray(value);
  if (indent.length + keyLength + flat.length <= width) return flat;
  if (list && value.every((item) => typeof item === "number")) return flat;
  const inner = `${indent}  `;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  const lines = entries.map(([name, item]) => {
    const key = list ? "" : `${JSON.stringify(name)}: `;
    return inner + key + formatJson(item, width, inner, key.length);
  });
  return `${list ? "[" : "{"}\n${lines.join(",\n")}\n${indent}${list ? "]" : "}"}`;
}

/** @param {string} text */
function quoted(text) {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/**
 * @param {string} tool "curl" or "grpcurl".
 * @param {Method} method
 * @param {object} request
 * @param {boolean} bearer Whether the server wants a token, which is left to `$TOKEN`.
 */
export function commandFor(tool, method, request, bearer) {
  const data = `-d ${quoted(formatJson(request, 39, "  "))}`;
  const authorization = bearer ? ['-H "Authorization: Bearer $TOKEN"'] : [];
  const words =
    tool === "curl"
      ? [
          `curl ${quoted(urlOf(method))}`,
          "-H 'Content-Type: application/json'",
          ...authorization,
          data,
        ]
      : [
          location.protocol === "https:" ? "grpcurl" : "grpcurl -plaintext",
          ...authorization,
          data,
          quoted(`${location.hostname}:${GRPC_PORT}`),
          `inarow.v1.${method}`,
        ];
  return words.join(" \\\n  ");
}
