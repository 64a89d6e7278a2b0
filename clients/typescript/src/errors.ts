import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { fromBinary } from "@bufbuild/protobuf";
import { DurationSchema, durationMs } from "@bufbuild/protobuf/wkt";
import { ConnectError } from "@connectrpc/connect";

/** The server's stable reason for a failed call, or "" if the failure did not come from it. */
export function reasonOf(error: unknown): string {
  return new TextDecoder().decode(firstField(error, "google.rpc.ErrorInfo"));
}

/** How long a busy server asked the caller to wait. */
export function retryDelayMs(error: unknown): number | undefined {
  const delay = firstField(error, "google.rpc.RetryInfo");
  return delay && durationMs(fromBinary(DurationSchema, delay));
}

// Field 1 is all that is needed of either detail, which spares every page Google's error schemas.
function firstField(error: unknown, type: string): Uint8Array | undefined {
  for (const detail of error instanceof ConnectError ? error.details : []) {
    if (!("type" in detail) || detail.type !== type) continue;
    const reader = new BinaryReader(detail.value);
    while (reader.pos < reader.len) {
      const [field, wireType] = reader.tag();
      if (field === 1 && wireType === WireType.LengthDelimited) return reader.bytes();
      reader.skip(wireType, field);
    }
  }
  return undefined;
}
