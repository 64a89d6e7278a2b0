import { createRegistry, type JsonObject, type Message, toJson } from "@bufbuild/protobuf";
import { DurationSchema, TimestampSchema } from "@bufbuild/protobuf/wkt";
import { file_inarow_v1_engine } from "./gen/inarow/v1/engine_pb.js";
import { file_inarow_v1_game } from "./gen/inarow/v1/game_pb.js";
import { file_inarow_v1_match } from "./gen/inarow/v1/match_pb.js";

const schemas = /* @__PURE__ */ createRegistry(
  file_inarow_v1_game,
  file_inarow_v1_engine,
  file_inarow_v1_match,
  DurationSchema,
  TimestampSchema,
);

/**
 * A response, or any message in one, in protobuf's JSON form: ready for JSON.stringify, which
 * refuses the bigints of the message itself. A position in this form can be sent back as it is.
 */
export function jsonOf(message: Message<`google.protobuf.${string}`>): string;
export function jsonOf(message: Message): JsonObject;
export function jsonOf(message: Message) {
  const schema = schemas.getMessage(message?.$typeName);
  if (!schema) throw new TypeError("jsonOf takes a response, or a message in one");
  return toJson(schema, message, { alwaysEmitImplicit: true });
}
