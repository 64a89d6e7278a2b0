// Plain JavaScript, with no compiler to catch a mistake. Needs a server with --store at WEB_URL.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  Code,
  createInarowClient,
  IllegalReason,
  jsonOf,
  metadataOf,
  Outcome,
  Topology,
} from "@inarow/client";

const baseUrl = process.env.WEB_URL;

for (const useBinaryFormat of [false, true]) {
  describe(useBinaryFormat ? "in binary" : "in JSON", () => {
    const sent = [];
    const record = (next) => (request) => (sent.push(request.message), next(request));
    const client = createInarowClient({ baseUrl, useBinaryFormat, interceptors: [record] });

    test("a full column is refused", async () => {
      const answer = await client.validateMove({ position: { moves: "444444" }, move: { column: 4 } });
      assert.deepEqual([answer.legal, answer.reason], [false, IllegalReason.COLUMN_FULL]);
    });

    test("a whole game, kept as JSON text between the moves", async () => {
      let state = { position: { rules: { topology: "TOPOLOGY_CYLINDER" } }, ply: 0 };
      do {
        const { position, legalMoves = [{ column: 1 }] } = state;
        const answer =
          state.ply % 2 === 0
            ? await client.validateMove({ position, move: legalMoves[0] })
            : await client.bestMove({ position, depth: 4, timeLimit: "20s" });
        assert.equal(answer.state.ply, state.ply + 1);
        ({ state } = JSON.parse(JSON.stringify(jsonOf(answer))));
      } while (state.outcome === "OUTCOME_ONGOING");
      assert.equal(state.outcome, "OUTCOME_SECOND_WINS");
      assert.equal(state.position.rules.topology, "TOPOLOGY_CYLINDER");
    });

    class Game {
      get moves() {
        return "1212121";
      }
    }
    const history = { cells: [1, 2, 1, 2, 1, 2, 1].map((column) => ({ column })) };
    const ticTacToe = { game: "GAME_KIND_TIC_TAC_TOE" };
    for (const [name, position] of Object.entries({
      "moves": { moves: "1212121", board: undefined, grid: null },
      "a case and a value": { form: { case: "moves", value: "1212121" } },
      "a history": { history },
      "a history in a case": { form: { case: "history", value: history } },
      "a board": { rules: ticTacToe, board: "xxx/oo./..." },
      "a typed array": { rules: ticTacToe, grid: { cells: Int8Array.of(1, 1, 1, 2, 2, 0, 0, 0, 0) } },
      "the names of the .proto file": { rules: { line_length: 3 }, moves: "12121" },
      "a getter": new Game(),
    })) {
      test(`a position as ${name}`, async () => {
        assert.equal((await client.getState({ position })).state.outcome, Outcome.FIRST_WINS);
      });
    }

    test("a field that is added to a response is read", async () => {
      const { position } = (await client.getState({ position: { moves: "667711" } })).state;
      position.rules.topology = Topology.CYLINDER;
      const answer = await client.validateMove({ position, move: { column: "2" } });
      assert.equal(answer.state.outcome, Outcome.FIRST_WINS);
      await assert.rejects(client.getState({ position: { ...position, moves: "4" } }), /give one/);
    });

    test("a level and a time limit are sent", async () => {
      for (const [timeLimit, expected] of [
        ["0.25s", "0.250s"],
        [`${0.1 + 0.2}s`, "0.300s"],
        [{ seconds: 2 }, "2s"],
        [{ seconds: 1n, nanos: 500_000_000 }, "1.500s"],
      ]) {
        await client.bestMove({ level: "AI_LEVEL_EASY", timeLimit });
        assert.deepEqual(jsonOf(sent.at(-1)), { level: "AI_LEVEL_EASY", timeLimit: expected });
      }
    });

    test("a newer server's fields go back to it", async () => {
      const $unknown = [{ no: 99, wireType: 0, data: Uint8Array.of(1) }];
      await client.getState({ position: { $unknown } }).catch(() => {});
      assert.deepEqual(sent.at(-1).position.$unknown, $unknown);
    });

    test("a match against the AI, with the caller's own request id", async () => {
      const player = client.player();
      const request = { ai: { level: "AI_LEVEL_EASY" }, requestId: "once" };
      const match = JSON.parse(JSON.stringify(jsonOf(await player.createMatch(request))));
      assert.equal(match.second.aiLevel, "AI_LEVEL_EASY");
      assert.equal((await player.createMatch(request)).id, match.id);
      assert.equal((await player.submitMove(match, { column: 4 })).state.ply, 1);
    });

    test("an error's metadata names the field", async () => {
      const error = await client.describeRules({ rules: { width: 99 } }).catch((error) => error);
      assert.equal(metadataOf(error).field, "rules.width");
      assert.deepEqual(metadataOf(new Error("elsewhere")), {});
    });
  });
}

describe("nothing is sent for", () => {
  const client = createInarowClient({ baseUrl, fetch: () => assert.fail("it was sent") });
  const player = client.player();
  const state = (position) => client.getState({ position });
  for (const [mistake, complaint] of [
    [() => client.getState({ moves: "44" }), 'request has no field "moves": it takes position'],
    [() => client.getState("44"), "request must be an object, not String"],
    [() => state("44"), "request.position must be an object, not String"],
    [() => state([4, 4]), "not Array"],
    [() => state(Promise.resolve({ moves: "44" })), "not Promise"],
    [() => state(new Map([["moves", "44"]])), "not Map"],
    [() => state({ $typeName: "inarow.v1.GameState" }), "must be inarow.v1.Position"],
    [() => state({ mvoes: "44" }), 'request.position has no field "mvoes"'],
    [() => state({ moves: 44 }), "request.position.moves"],
    [() => state({ moves: [4, 4] }), "request.position.moves"],
    [() => state({ moves: "44", board: "x" }), "both moves and board"],
    [() => state({ form: { moves: "44" } }), 'request.position.form has no field "moves"'],
    [() => state({ form: { case: "mvoes", value: "44" } }), "cases: moves, history"],
    [() => state({ form: { case: "moves" } }), "needs a value"],
    [() => state({ form: { value: "44" } }), "needs a value"],
    [() => state({ history: [{ column: 4 }] }), "history must be an object"],
    [() => state({ history: { cells: { column: 4 } } }), "cells must be an array"],
    [() => state({ history: { cells: [{ column: 4 }, { col: 4 }] } }), 'cells[1] has no field "col"'],
    [() => state({ history: { cells: [undefined] } }), "cells[0] must be an object"],
    [() => state({ grid: { cells: [[0, 1]] } }), "grid.cells"],
    [() => state({ rules: { topology: "torus" } }), "rules.topology"],
    [() => state({ rules: { gravity: "false" } }), "rules.gravity"],
    [() => state({ rules: { width: 7.5 } }), "rules.width"],
    [() => state({ rules: { width: NaN } }), "rules.width"],
    [() => state({ rules: { lineLength: 3, line_length: 4 } }), "give one"],
    [() => client.validateMove({ move: 4 }), "request.move must be an object, not Number"],
    [() => client.judgeGames({ games: "4453" }), "request.games"],
    [() => client.bestMove({ depth: 2, level: 1 }), "both depth and level"],
    [() => client.bestMove({ timeLimit: 500 }), 'such as "0.5s"'],
    [() => client.bestMove({ timeLimit: "500ms" }), 'such as "0.5s"'],
    [() => client.bestMove({ timeLimit: { ms: 500 } }), 'no field "ms"'],
    [() => client.bestMove({ timeLimit: { seconds: 0.5 } }), "request.timeLimit"],
    [() => client.bestMove({}, { depth: 2 }), 'options has no field "depth"'],
    [() => client.bestMove({}, { timeoutMs: "5s" }), "milliseconds"],
    [() => client.analyze({ level: 1 }), 'no field "level"'],
    [() => client.matches.getMatch({ id: "m" }), 'no field "id"'],
    [() => client.watchMatch("m", { after: 3n }).next(), 'no field "after"'],
    [() => player.createMatch({ level: 1 }), 'no field "level"'],
    [() => player.createMatch(Promise.resolve({})), "not Promise"],
    [() => player.createMatch({ seatToken: "another" }), "another player's"],
    [() => player.createMatch({ requestId: "a" }, { requestId: "b" }), "different request ids"],
    [() => player.joinMatch("CODE"), "not String"],
    [() => player.submitMove({ id: "m" }, { col: 4 }), 'no field "col"'],
    [() => player.answerDraw({ id: "m" }), "true or false"],
    [() => createInarowClient({ baseUrl, bearer: "sesame" }), 'no field "bearer"'],
  ]) {
    test(String(mistake).slice("() => ".length), async () => {
      await assert.rejects(
        async () => mistake(),
        (error) => error.code === Code.InvalidArgument && error.message.includes(complaint),
      );
    });
  }
});
