// Follows a game's server-sent events. It reads them with fetch, which can send the token as a header.

import { Problem, authorization, backoffMs, gamePath, pause, problemOf, withQuery } from "./api.js";
import { forget } from "./session.js";

// A line that has missed two heartbeats is taken for dead.
const SILENCE_MS = 35_000;

export const isOver = (view) => view?.status === "finished" || view?.status === "cancelled";

/** One game as it stands. It takes Updates from the stream and from replies, in any order. */
export class LiveGame {
  events = [];
  view = null;
  connected = true;

  constructor(who, id, onChange) {
    Object.assign(this, { who, id, onChange });
  }

  take({ events, view }) {
    if (view.version < (this.view?.version ?? 0)) return;
    for (const event of events) if (event.seq === this.events.length + 1) this.events.push(event);
    this.view = view;
    this.onChange();
  }

  /** Until the game is over or `signal` aborts. Throws a Problem that reconnecting would not cure. */
  async follow(signal) {
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        for await (const update of this.#updates(signal)) {
          [failures, this.connected] = [0, true];
          this.take(update);
        }
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        if (error.status === 401) forget(this.who.token);
        if (error.code === "history_changed") [this.events, this.view] = [[], null];
        else if (error.code === "game_damaged" || (error.status < 500 && error.status !== 429)) throw error;
      }
      if (signal.aborted || (isOver(this.view) && this.events.length === this.view.version)) return;
      this.connected = false;
      this.onChange();
      await pause(backoffMs(failures));
    }
  }

  async *#updates(signal) {
    const line = new AbortController();
    const hangUp = () => line.abort();
    let watchdog = setTimeout(hangUp, SILENCE_MS);
    signal.addEventListener("abort", hangUp, { signal: line.signal });
    addEventListener("offline", hangUp, { signal: line.signal });
    try {
      const cursor = { after: this.events.length, after_hash: this.events.at(-1)?.hash };
      const request = { headers: authorization(this.who), signal: line.signal, cache: "no-store" };
      const response = await fetch(withQuery(`${gamePath(this.id)}/stream`, cursor), request);
      if (!response.ok) throw await problemOf(response);
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      let pending = "";
      for (let chunk; !(chunk = await reader.read()).done;) {
        clearTimeout(watchdog);
        watchdog = setTimeout(hangUp, SILENCE_MS);
        const blocks = (pending + chunk.value).split("\n\n");
        pending = blocks.pop();
        for (const { event, data } of blocks.map(fieldsOf)) {
          if (event === "problem") throw new Problem(JSON.parse(data));
          if (event === "update") yield JSON.parse(data);
        }
      }
    } catch (error) {
      // Anything but a Problem is a broken line, which ends the updates like a closed one.
      if (error instanceof Problem) throw error;
    } finally {
      clearTimeout(watchdog);
      hangUp();
    }
  }
}

function fieldsOf(block) {
  return Object.fromEntries(block.split("\n").map((line) => line.split(/: (.*)/s, 2)));
}
