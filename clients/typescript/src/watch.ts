import { Code, ConnectError } from "@connectrpc/connect";
import type { Calls } from "./calls.js";
import { reasonOf, retryDelayMs } from "./errors.js";
import type { Match, MatchService } from "./gen/inarow/v1/match_pb.js";
import { checkOptions } from "./request.js";
import { backoffMs, deadlineAfter, isPassing, pause, timeLeft } from "./retry.js";

export interface WatchOptions {
  /** Start with the changes after this version, in place of the match as it stands. */
  afterVersion?: bigint;
  /** Ends the watch with Code.DeadlineExceeded, however often it has reconnected. */
  timeoutMs?: number;
  /** Sent with every connection. */
  headers?: HeadersInit;
  /** Ends the watch with Code.Canceled. Leaving the loop ends it too. */
  signal?: AbortSignal;
  /** Reconnect after this long without a change or a heartbeat. The default is 45 s. */
  silenceMs?: number;
}

/** A WatchMatch stream that resumes after the last version that it passed on. */
export async function* watch(
  matches: Calls<typeof MatchService>,
  request: { matchId: string; seatToken?: string },
  options: WatchOptions = {},
): AsyncGenerator<Match, void> {
  checkOptions(options, ["afterVersion", "timeoutMs", "headers", "signal", "silenceMs"]);
  const { headers, signal, silenceMs = 45_000 } = options;
  const deadline = deadlineAfter(options.timeoutMs);
  let { afterVersion } = options;
  // A watch that never opened is more likely a wrong address than a restart, so it fails.
  let opened = false;
  for (let failures = 1; ; failures++) {
    const call = new AbortController();
    const cancel = () => call.abort(ConnectError.from(signal?.reason, Code.Canceled));
    // fetch never notices a connection that died in silence, as when a phone changes network.
    const giveUp = () => call.abort(new ConnectError("the stream fell silent", Code.Unavailable));
    let watchdog = setTimeout(giveUp, silenceMs);
    let delay: number;
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    try {
      const stream = matches.watchMatch(
        { ...request, afterVersion },
        { headers, signal: call.signal, timeoutMs: timeLeft(deadline) },
      );
      for await (const { match } of stream) {
        clearTimeout(watchdog);
        opened = true;
        failures = 1;
        if (match) {
          afterVersion = match.version;
          yield match;
        }
        watchdog = setTimeout(giveUp, silenceMs);
      }
      return;
    } catch (thrown) {
      const error = ConnectError.from(call.signal.aborted ? call.signal.reason : thrown);
      if (signal?.aborted || !opened || !(isPassing(error) || isCutShort(error))) throw error;
      delay = retryDelayMs(error) ?? backoffMs(failures);
    } finally {
      clearTimeout(watchdog);
      signal?.removeEventListener("abort", cancel);
      call.abort();
    }
    await pause(Math.min(delay, timeLeft(deadline) ?? delay), signal);
    if (performance.now() >= deadline) {
      throw new ConnectError("the watch timed out", Code.DeadlineExceeded);
    }
  }
}

// A proxy that ends a stream leaves half a message, or none to say that it is over. The code of
// that varies, but only the server's own errors have a reason.
function isCutShort(error: ConnectError): boolean {
  const codes = [Code.Internal, Code.InvalidArgument, Code.Canceled];
  return codes.includes(error.code) && reasonOf(error) === "";
}
