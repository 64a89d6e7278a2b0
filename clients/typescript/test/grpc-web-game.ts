// The game of tests/clients/test_plain_http.py, in a page, by Google's grpc-web client. It makes the
// calls that protoc-gen-grpc-web's code makes, with messages from protobuf-es.
import {
  create,
  type DescMessage,
  fromBinary,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import { type Cell, EngineService, type GameState, Outcome, Topology } from "@inarow/client";
import { GrpcWebClientBase, MethodDescriptor, MethodType, type RpcError } from "grpc-web";

interface Method<Request extends DescMessage, Response extends DescMessage> {
  name: string;
  methodKind: string;
  input: Request;
  output: Response;
}

const { analyze, bestMove, getState, rankMoves, validateMove } = EngineService.method;
const timeLimit = { seconds: 30n };

export async function runJob({ address, format }: { address: string; format: "text" | "binary" }) {
  const client = new GrpcWebClientBase({ format });

  function argumentsOf<Request extends DescMessage, Response extends DescMessage>(
    method: Method<Request, Response>,
    request: MessageInitShape<Request>,
  ) {
    const path = `/${EngineService.typeName}/${method.name}`;
    const descriptor = new MethodDescriptor<object, MessageShape<Response>>(
      path,
      method.methodKind === "unary" ? MethodType.UNARY : MethodType.SERVER_STREAMING,
      Object,
      Object as never,
      (message: MessageShape<Request>) => toBinary(method.input, message),
      (bytes: Uint8Array) => fromBinary(method.output, bytes),
    );
    return [address + path, create(method.input, request), {}, descriptor] as const;
  }

  function call<Request extends DescMessage, Response extends DescMessage>(
    method: Method<Request, Response>,
    request: MessageInitShape<Request>,
  ) {
    return client.unaryCall(...argumentsOf(method, request));
  }

  async function hint(position: GameState["position"]): Promise<Cell | undefined> {
    const request = { position, depth: 2, timeLimit };
    if (format === "binary") return (await call(rankMoves, request)).candidates[0]?.move;
    // Only the text format streams.
    return new Promise((resolve, reject) => {
      let best: Cell | undefined;
      client
        .serverStreaming(...argumentsOf(analyze, request))
        .on("data", (step) => (best = step.final ? step.candidates[0]?.move : undefined))
        .on("error", reject)
        .on("end", () => resolve(best));
    });
  }

  let { state } = await call(getState, { position: { rules: { topology: Topology.KLEIN } } });
  while (state?.outcome === Outcome.ONGOING) {
    const { position } = state;
    ({ state } =
      state.ply % 2 === 0
        ? await call(validateMove, { position, move: await hint(position) })
        : await call(bestMove, { position, strength: { case: "depth", value: 6 }, timeLimit }));
  }
  const refusal = await call(bestMove, { position: state?.position }).catch(
    ({ code, message }: RpcError) => ({ code, message }),
  );
  const game = `OUTCOME_${Outcome[state!.outcome]} after ${state?.position?.form.value}`;
  return { game, refusal };
}
