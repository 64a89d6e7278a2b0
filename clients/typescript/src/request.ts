// protobuf-es copies the fields that it knows and drops the rest, so the server would judge some
// other position than the caller's. Here every part of a request is either read or refused.
import {
  create,
  type DescField,
  type DescMessage,
  type DescOneof,
  fromJson,
  type JsonValue,
  mergeFromJson,
  type Message,
  type MessageShape,
} from "@bufbuild/protobuf";
import { reflect, type ReflectList, type ReflectMessage } from "@bufbuild/protobuf/reflect";
import { DurationSchema } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError } from "@connectrpc/connect";

type Entries = Record<string, unknown>;

export const CALL_OPTIONS = [
  "timeoutMs",
  "signal",
  "headers",
  "onHeader",
  "onTrailer",
  "contextValues",
];

/** Reads a request in protobuf-es's shape, protobuf's JSON form or a mix of the two. */
export function readRequest<Schema extends DescMessage>(
  schema: Schema,
  input: unknown,
): MessageShape<Schema> {
  return readMessage(schema, input ?? {}, "request").message as MessageShape<Schema>;
}

/** Refuses an option that would have no effect, such as `timeout` for `timeoutMs`. */
export function checkOptions(options: unknown, names: string[]): void {
  const { timeoutMs } = entriesOf(options ?? {}, "options", names);
  if (timeoutMs != null && (typeof timeoutMs !== "number" || Number.isNaN(timeoutMs))) {
    throw refusal("options.timeoutMs must be a number of milliseconds");
  }
}

/** The error for a call that is not sent, with the code that the server would have given. */
export function refusal(message: string): ConnectError {
  return new ConnectError(message, Code.InvalidArgument);
}

function readMessage(schema: DescMessage, input: unknown, path: string): ReflectMessage {
  const { $typeName = schema.typeName, $unknown } = Object(input) as Partial<Message>;
  if ($typeName !== schema.typeName) {
    throw refusal(`${path} must be ${schema.typeName}, not ${$typeName}`);
  }
  const names = schema.fields.map((field) => field.localName);
  const aliases = [...schema.fields.map((f) => f.name), ...schema.oneofs.map((o) => o.localName)];
  const entries = entriesOf(input, path, names, [...aliases, "$typeName", "$unknown"]);

  const message = reflect(schema, create(schema));
  for (const member of schema.members) {
    const [given, rival] = valuesOf(member, entries, path);
    if (given && rival) throw refusal(`${path} has both ${given.name} and ${rival.name}: give one`);
    if (given) setField(message, given.field, given.value, `${path}.${given.name}`);
  }
  // The fields of a newer server go back to it as they came.
  if ($unknown) message.setUnknown($unknown);
  return message;
}

/** Every value that the caller gave for a field or a oneof, under any of its names. */
function valuesOf(member: DescField | DescOneof, entries: Entries, path: string) {
  const given = (member.kind === "oneof" ? member.fields : [member]).flatMap((field) =>
    [...new Set([field.localName, field.name])]
      .filter((name) => entries[name] != null)
      .map((name) => ({ field, name, value: entries[name] })),
  );
  const name = member.localName;
  if (member.kind === "field" || entries[name] == null) return given;

  const { case: chosen, value } = entriesOf(entries[name], `${path}.${name}`, ["case", "value"]);
  if (chosen == null && value == null) return given;
  const field = member.fields.find((field) => field.localName === chosen);
  if (!field || value == null) {
    const cases = member.fields.map((field) => field.localName).join(", ");
    throw refusal(`${path}.${name} needs a value and one of these cases: ${cases}`);
  }
  return [...given, { field, name, value }];
}

function setField(message: ReflectMessage, field: DescField, value: unknown, path: string): void {
  if (field.fieldKind === "message") {
    const isDuration = field.message.typeName === DurationSchema.typeName;
    message.set(field, isDuration ? readDuration(value, path) : readMessage(field.message, value, path));
  } else if (field.fieldKind === "list" && field.listKind === "message") {
    if (!Array.isArray(value)) throw refusal(`${path} must be an array, not ${kindOf(value)}`);
    const list: ReflectList = message.get(field);
    for (const [index, item] of value.entries()) {
      list.add(readMessage(field.message, item, `${path}[${index}]`));
    }
  } else {
    const json = ArrayBuffer.isView(value) ? [...(value as Int32Array)] : value;
    checked(path, () => mergeFromJson(message.desc, message.message, { [field.name]: json as JsonValue }));
  }
}

function readDuration(input: unknown, path: string): ReflectMessage {
  if (typeof input === "object") {
    const entries = entriesOf(input, path, ["seconds", "nanos"], ["$typeName"]);
    const duration = reflect(DurationSchema);
    for (const field of DurationSchema.fields) {
      checked(path, () => duration.set(field, entries[field.name] ?? 0));
    }
    return duration;
  }
  // A bare number would be milliseconds to JavaScript and seconds to protobuf.
  const [, whole, fraction = ""] = /^(-?\d+)(\.\d+)?s$/.exec(String(input)) ?? [];
  if (!whole) throw refusal(`${path} is ${String(input)}: write it in seconds, such as "0.5s"`);
  // Arithmetic leaves more decimals than the nine that protobuf takes.
  const text = `${whole}${fraction.slice(0, 10)}s`;
  return reflect(DurationSchema, checked(path, () => fromJson(DurationSchema, text)));
}

function entriesOf(input: unknown, path: string, names: string[], aliases: string[] = []): Entries {
  // A Map, or a promise that was not awaited, has no keys and would pass for an empty message.
  if (kindOf(input) !== "Object") throw refusal(`${path} must be an object, not ${kindOf(input)}`);
  for (const key in input as Entries) {
    if (!names.includes(key) && !aliases.includes(key)) {
      throw refusal(`${path} has no field "${key}": it takes ${names.join(", ")}`);
    }
  }
  return input as Entries;
}

function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

function checked<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw refusal(`${path}: ${(error as Error).message}`);
  }
}
