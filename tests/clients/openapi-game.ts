// The game of test_plain_http.py, by a client that OpenAPI Generator has written into ./generated.
import { Configuration, EngineServiceApi } from "./generated/index.js";

const engine = new EngineServiceApi(new Configuration({ basePath: process.argv[2] }));
const timeLimit = "30s";

let { state } = await engine.getState({
  getStateRequest: { position: { rules: { topology: "TOPOLOGY_KLEIN" } } },
});
while (state?.outcome === "OUTCOME_ONGOING") {
  const { position } = state;
  if (state.toMove === "SIDE_FIRST") {
    const hints = await engine.rankMoves({ rankMovesRequest: { position, depth: 2, timeLimit } });
    const move = hints.candidates?.[0]?.move;
    ({ state } = await engine.validateMove({ validateMoveRequest: { position, move } }));
  } else {
    ({ state } = await engine.bestMove({ bestMoveRequest: { position, depth: 6, timeLimit } }));
  }
}
console.log(`${state?.outcome} after ${state?.position?.moves}`);
