// Runs a conformance job, in Node or in a page. clients/conformance/README.md gives the protocol.
import type { JsonValue } from "@bufbuild/protobuf";
import {
  ConnectError,
  createInarowClient,
  EngineService,
  type InarowClient,
  jsonOf,
  MatchService,
  reasonOf,
} from "@inarow/client";

interface Call {
  method: string;
  request: JsonValue;
  timeoutMs: number;
}

export interface Job {
  address: string;
  token: string;
  calls: Call[];
}

export async function runJob(job: Job) {
  const client = createInarowClient({ baseUrl: job.address, token: job.token });
  const results = [];
  for (const call of job.calls) results.push(await run(client, call));
  return results;
}

async function run(client: InarowClient, { method: name, request, timeoutMs }: Call) {
  const method = [...EngineService.methods, ...MatchService.methods].find((m) => m.name === name)!;
  const owner = method.parent === EngineService ? client : client.matches;
  const send = Reflect.get(owner, method.localName).bind(owner);
  const responses: JsonValue[] = [];
  try {
    const answer = send(request, { timeoutMs });
    for await (const response of method.methodKind === "unary" ? [answer] : answer) {
      responses.push(jsonOf(response));
    }
    return { responses, code: 0, reason: "", message: "" };
  } catch (error) {
    if (!(error instanceof ConnectError)) throw error;
    return { responses, code: error.code, reason: reasonOf(error), message: error.rawMessage };
  }
}
