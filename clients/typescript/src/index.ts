export { Code, ConnectError } from "@connectrpc/connect";
export { createInarowClient, type InarowClient, type InarowClientOptions } from "./client.js";
export { reasonOf } from "./errors.js";
export * from "./gen/inarow/v1/engine_pb.js";
export * from "./gen/inarow/v1/game_pb.js";
export * from "./gen/inarow/v1/match_pb.js";
export type { ChangeOptions, Player } from "./player.js";
export type { WatchOptions } from "./watch.js";
