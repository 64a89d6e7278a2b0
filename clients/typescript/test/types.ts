// Compiled and never run: the shapes that the types must take, and those that they must refuse.
import type { Client } from "@connectrpc/connect";
import {
  AiLevel,
  type EngineService,
  type GameState,
  type InarowClient,
  type MatchService,
} from "@inarow/client";

export function shapes(client: InarowClient, state: GameState) {
  client satisfies Client<typeof EngineService>;
  client.matches satisfies Client<typeof MatchService>;
  client.bestMove({ position: state.position, level: AiLevel.EASY, timeLimit: "0.5s" });
  client.bestMove({ position: { moves: "44" }, level: "AI_LEVEL_EASY", timeLimit: { seconds: 1 } });
  client.bestMove({ position: { moves: "44" }, strength: { case: "depth", value: 2 } });
  client.getState({ position: { rules: state.position?.rules, history: { cells: [{ column: 4 }] } } });
  client.player().createMatch({ rules: { game: "GAME_KIND_GOMOKU" }, invite: { moveTime: "60s" } });
  // @ts-expect-error
  client.getState({ position: { mvoes: "44" } });
  // @ts-expect-error
  client.getState({ position: state });
  // @ts-expect-error
  client.bestMove({ level: "easy" });
  // @ts-expect-error
  client.bestMove({ timeLimit: 500 });
  // @ts-expect-error
  client.player().createMatch({ seatToken: "mine" });
}
