// The API's types, derived from openapi.yaml by `npm run schemas`. Nothing here exists at run time.

import type { components } from "./openapi.js";

export type Schemas = components["schemas"];
export type View = Schemas["View"];
export type Action = Schemas["Action"];
export type Receipt = Schemas["Receipt"];
export type Update = Omit<Schemas["Update"], "events"> & { events: GameEvent[] };
export type Query = Record<string, string | number | boolean | null | undefined>;

/** An event of a game or its annex. Test its `type`, and `data` and `secret.data` narrow. */
export type GameEvent = EventOf<keyof Schemas>;

// The data of `card_drawn` is the schema `CardDrawnData`, and its secret is `CardDrawnSecret`.
type EventOf<Key extends keyof Schemas> = Key extends `${infer Name}Data`
  ? Omit<Schemas["Event"], "type" | "data" | "secret"> & {
      type: SnakeCase<Uncapitalize<Name>>;
      data: Schemas[Key];
      secret: SecretOf<`${Name}Secret`> | null;
    }
  : never;

type SecretOf<Key> = Key extends keyof Schemas
  ? Omit<Schemas["Secret"], "data"> & { data: Schemas[Key] }
  : never;

type SnakeCase<Text extends string> = Text extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `_${Lowercase<First>}`}${SnakeCase<Rest>}`
  : Text;
