// The type of what request.ts reads: protobuf-es's shape and protobuf's JSON form, mixed freely.
import type {
  DescMessage,
  Message,
  MessageInitShape,
  MessageJsonType,
  MessageShape,
} from "@bufbuild/protobuf";
import type { Duration } from "@bufbuild/protobuf/wkt";

/** What may be passed for a message, such as `Input<typeof PositionSchema>`. */
export type Input<Schema extends DescMessage> =
  | MessageInitShape<Schema>
  | Fields<MessageShape<Schema>, MessageJsonType<Schema>>;

type Fields<Shape extends Message, Json> = { $typeName?: Shape["$typeName"] } & {
  [Name in keyof Json]?: Value<FieldOf<Shape, Name>, NonNullable<Json[Name]>> | undefined;
} & {
  [Name in Exclude<keyof Shape, keyof Json | keyof Message>]?: Oneof<Shape[Name], Json>;
};

type Value<Shape, Json> = Shape extends Duration
  ? string | { seconds?: bigint | number; nanos?: number }
  : Shape extends Message
    ? Fields<Shape, Json>
    : Shape extends (infer Item)[]
      ? readonly Value<Item, Json extends (infer JsonItem)[] ? JsonItem : never>[]
      : Shape | Json;

type Oneof<Choice, Json> = Choice extends { case: infer Name extends keyof Json; value: infer Shape }
  ? { case: Name; value: Value<Shape, NonNullable<Json[Name]>> }
  : Choice;

type FieldOf<Shape, Name> = Name extends keyof Shape
  ? NonNullable<Shape[Name]>
  : Extract<Shape[keyof Shape], { case: Name; value: unknown }>["value"];
