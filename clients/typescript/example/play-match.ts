// Plays a hosted match against the AI. The server needs --store.
import { AiLevel, createInarowClient, MatchStatus, Outcome } from "@inarow/client";

const client = createInarowClient({ baseUrl: process.argv[2] ?? "http://127.0.0.1:50080" });
const deadline = { timeoutMs: 20_000 };

const player = client.player();
const { id } = await player.createMatch({ ai: { level: AiLevel.NORMAL } }, deadline);
for await (const match of player.watchMatch(id)) {
  const state = match.state!;
  if (match.status !== MatchStatus.PLAYING) {
    console.log(`${Outcome[match.outcome]} after ${state.position?.form.value}`);
    break;
  }
  if (state.toMove === match.yourSide) await player.submitMove(match, state.legalMoves[0]!, deadline);
}
