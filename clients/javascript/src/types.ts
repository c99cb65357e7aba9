// The API's types, derived from openapi.yaml by `npm run schemas`. Nothing here exists at run time.

import type { components, paths } from "./openapi.js";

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

/** What a route replies. A path that is no route gives `unknown`, and one that is only known at run time `any`. */
export type ReplyOf<Method, Path extends string> = [Operation<Method, Path>] extends [never]
  ? OfNoRoute<Path>
  : Narrowed<Success<Operation<Method, Path>>>;

export type BodyOf<Method, Path extends string> = [Operation<Method, Path>] extends [never]
  ? object
  : Operation<Method, Path> extends { requestBody?: { content: { "application/json": infer Body } } }
    ? unknown extends Body
      ? Record<string, never>
      : Body
    : Record<string, never>;

export type QueryOf<Path extends string> = [Operation<"get", Path>] extends [never]
  ? Query
  : Operation<"get", Path> extends { parameters: { query?: infer Given } }
    ? { [Name in keyof Given]?: Given[Name] | null }
    : never;

// biome-ignore lint/suspicious/noExplicitAny: nothing is known of such a reply
type OfNoRoute<Path extends string> = Record<never, 1> extends Record<Path, 1> ? any : unknown;

type Operation<Method, Path extends string> = Path extends `${infer Bare}?${string}`
  ? Operation<Method, Bare>
  : {
      [Route in keyof paths]: Fits<Path, Route> extends true
        ? NonNullable<paths[Route][Method & keyof paths[Route]]>
        : never;
    }[keyof paths];

// Segment by segment, so that `/v1/games/{id}` does not take in `/v1/games/{id}/events`.
type Fits<Path, Route> = Route extends `${infer Segment}/${infer Later}`
  ? Path extends `${infer Given}/${infer Rest}`
    ? Fits<Given, Segment> extends true
      ? Fits<Rest, Later>
      : false
    : false
  : Path extends `${string}/${string}`
    ? false
    : Route extends `{${string}}`
      ? true
      : Path extends Route
        ? true
        : false;

type Success<Called> = Called extends { responses: infer All }
  ? Content<All[keyof All & (200 | 201 | 202 | 204)]>
  : never;

type Content<Reply> = Reply extends { content: { "application/json": infer Body } } ? Body : null;

type Narrowed<Body> = Body extends { events: Schemas["Event"][] }
  ? Omit<Body, "events"> & { events: GameEvent[] }
  : Body;
