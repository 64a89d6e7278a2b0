import type { DescMessage, DescService, MessageShape } from "@bufbuild/protobuf";
import { type CallOptions, createClient, makeAnyClient, type Transport } from "@connectrpc/connect";
import type { Input } from "./input.js";
import { CALL_OPTIONS, checkOptions, readRequest } from "./request.js";

/** Connect's client for a service, whose requests may also be in protobuf's JSON form. */
export type Calls<Service extends DescService> = {
  [Name in keyof Service["method"]]: Service["method"][Name] extends {
    methodKind: infer Kind;
    input: infer Request extends DescMessage;
    output: infer Response extends DescMessage;
  }
    ? (
        request: Input<Request>,
        options?: CallOptions,
      ) => Kind extends "unary" ? Promise<MessageShape<Response>> : AsyncIterable<MessageShape<Response>>
    : never;
};

/** Makes a client that sends nothing unless it understands the whole request. */
export function createCalls<Service extends DescService>(
  service: Service,
  transport: Transport,
): Calls<Service> {
  const client = createClient(service, transport) as Record<string, (...args: unknown[]) => unknown>;
  return makeAnyClient(service, (method) => {
    const send = (request: unknown, options: unknown) => {
      checkOptions(options, CALL_OPTIONS);
      return client[method.localName]!(readRequest(method.input, request), options);
    };
    return method.methodKind === "unary" ? async (request, options) => send(request, options) : send;
  }) as Calls<Service>;
}
