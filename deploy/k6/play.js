// Players who arrive at a fixed rate. Each turn is one ValidateMove for the player's move and one
// BestMove for the AI's reply.
//
//   k6 run --no-usage-report -e RATE=200 -e DEPTH=8 deploy/k6/play.js
import { check } from "k6";
import exec from "k6/execution";
import { Rate, Trend } from "k6/metrics";
import grpc from "k6/net/grpc";

const ADDRESS = __ENV.ADDRESS || "127.0.0.1:50051";
const RATE = Number(__ENV.RATE || 50);
const DEPTH = Number(__ENV.DEPTH || 8);
const MAX_P99_MS = Number(__ENV.MAX_P99_MS || 100);
const RULES = {
  game: `GAME_KIND_${enumName(__ENV.GAME || "connect-four")}`,
  topology: `TOPOLOGY_${enumName(__ENV.TOPOLOGY || "plane")}`,
};
const METADATA = __ENV.TOKEN_FILE
  ? { authorization: `Bearer ${open(__ENV.TOKEN_FILE).trim().split(/\r?\n/)[0]}` }
  : {};

export const options = {
  scenarios: {
    turns: {
      executor: "constant-arrival-rate",
      rate: RATE,
      duration: __ENV.DURATION || "30s",
      preAllocatedVUs: Number(__ENV.PLAYERS || 50),
    },
  },
  summaryTrendStats: ["med", "p(90)", "p(99)", "max"],
  thresholds: {
    "grpc_req_duration{call:BestMove}": [`p(99)<${MAX_P99_MS}`],
    "grpc_req_duration{call:ValidateMove}": [`p(99)<${MAX_P99_MS}`],
    checks: ["rate>0.99"],
    searches_timed_out: ["rate<0.01"],
    // With every player waiting, k6 skips turns, and the latencies would hide the stall.
    dropped_iterations: ["count==0"],
  },
};

const rejected = new Rate("searches_rejected");
const timedOut = new Rate("searches_timed_out");
const depthReached = new Trend("search_depth");

const client = new grpc.Client();
client.load(["../../protos"], "inarow/v1/engine.proto");

// Each virtual user has its own copy of these.
let emptyBoard = null;
let state = null;

function enumName(text) {
  return text.toUpperCase().replaceAll("-", "_");
}

function call(name, request) {
  return client.invoke(`inarow.v1.EngineService/${name}`, request, {
    metadata: METADATA,
    timeout: "6s",
    tags: { call: name },
  });
}

function connect() {
  client.connect(ADDRESS, { plaintext: __ENV.TLS !== "true", timeout: "10s" });
}

// Tells of a wrong address, token or rule before any load is sent.
export function setup() {
  connect();
  const response = call("GetState", { position: { rules: RULES } });
  client.close();
  if (response.status !== grpc.StatusOK) {
    // k6 drops the message of an error whose details it has no types for.
    exec.test.abort(`GetState failed with ${response.status}: check the token, GAME and TOPOLOGY`);
  }
  return JSON.stringify(response.message.state);
}

// The player goes along with the AI's forecast when there is one, most of the time: a player who
// moved at random would lose at once, and the middle game would never be searched.
function chooseMove() {
  if (state.expected && Math.random() < 0.8) return state.expected;
  return state.legalMoves[Math.floor(Math.random() * state.legalMoves.length)];
}

export default function turn(start) {
  if (emptyBoard === null) {
    try {
      connect();
    } catch (error) {
      exec.test.abort(`${error}`);
    }
    emptyBoard = JSON.parse(start);
  }
  if (state?.outcome !== "OUTCOME_ONGOING") state = emptyBoard;

  const verdict = call("ValidateMove", { position: state.position, move: chooseMove() });
  const legal = verdict.status === grpc.StatusOK && verdict.message.legal;
  if (!check(legal, { "the move is legal": Boolean })) return;
  state = verdict.message.state;
  if (state.outcome !== "OUTCOME_ONGOING") return;

  const reply = call("BestMove", { position: state.position, depth: DEPTH });
  rejected.add(reply.status === grpc.StatusResourceExhausted);
  if (!check(reply, { "the AI moves": ({ status }) => status === grpc.StatusOK })) return;
  timedOut.add(reply.message.stats.timedOut);
  if (reply.message.evaluation.proof === "PROOF_NONE") depthReached.add(reply.message.stats.depth);
  state = { ...reply.message.state, expected: reply.message.variation[1] };
}
