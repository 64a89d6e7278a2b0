// Plays a whole game of Connect Four on a Klein bottle: a naive player against the AI.
import {
  createInarowClient,
  IllegalReason,
  Outcome,
  reasonOf,
  Side,
  Topology,
} from "@inarow/client";

const client = createInarowClient({ baseUrl: process.argv[2] ?? "http://127.0.0.1:50080" });
// The deadline of each call.
const deadline = { timeoutMs: 20_000 };

// An illegal move is an answer, not an error, and leaves the state as it was.
const start = { rules: { topology: Topology.KLEIN } };
const tried = await client.validateMove({ position: start, move: { column: 8 } }, deadline);
if (!tried.legal) console.log(`Refused (${IllegalReason[tried.reason]}): ${tried.message}`);

let state = tried.state!;
while (state.outcome === Outcome.ONGOING) {
  const { position, legalMoves } = state;
  const played =
    state.toMove === Side.FIRST
      ? await client.validateMove({ position, move: legalMoves[0] }, deadline)
      : await client.bestMove({ position, depth: 6 }, deadline);
  state = played.state!;
}
console.log(state.board.replaceAll("/", "\n"));
console.log(`${Outcome[state.outcome]} after ${state.position?.form.value}`);

// A request that cannot be answered is an error with a stable reason.
try {
  await client.bestMove({ position: state.position }, deadline);
} catch (error) {
  console.log(`No more moves: ${reasonOf(error)}`);
}
