import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { fromBinary } from "@bufbuild/protobuf";
import { DurationSchema, durationMs } from "@bufbuild/protobuf/wkt";
import { ConnectError } from "@connectrpc/connect";

/** The server's stable reason for a failed call, or "" if the failure did not come from it. */
export function reasonOf(error: unknown): string {
  return text(detailOf(error, "google.rpc.ErrorInfo"), 1);
}

/** The details that go with the reason, such as the field at fault. */
export function metadataOf(error: unknown): Record<string, string> {
  const entries = fields(detailOf(error, "google.rpc.ErrorInfo"), 3);
  return Object.fromEntries(entries.map((entry) => [text(entry, 1), text(entry, 2)]));
}

/** How long a busy server asked the caller to wait. */
export function retryDelayMs(error: unknown): number | undefined {
  const [delay] = fields(detailOf(error, "google.rpc.RetryInfo"), 1);
  return delay && durationMs(fromBinary(DurationSchema, delay));
}

function detailOf(error: unknown, type: string): Uint8Array {
  for (const detail of error instanceof ConnectError ? error.details : []) {
    if ("type" in detail && detail.type === type) return detail.value;
  }
  return new Uint8Array();
}

function text(message: Uint8Array, number: number): string {
  return new TextDecoder().decode(fields(message, number)[0]);
}

// Reading these few fields by number spares every page Google's error schemas.
function fields(message: Uint8Array, number: number): Uint8Array[] {
  const found = [];
  for (const reader = new BinaryReader(message); reader.pos < reader.len; ) {
    const [field, wireType] = reader.tag();
    if (field === number && wireType === WireType.LengthDelimited) found.push(reader.bytes());
    else reader.skip(wireType, field);
  }
  return found;
}
