// What a replay may read of one game, and the cache of it. "Eyes" are "all", "public" or a seat's number.

import { client, gamePath, isOver } from "./api.js";

const MAX_VIEWS = 2_000;

export async function loadHistory(who, id) {
  const [api, path] = [client(who), gamePath(id)];
  const { events, view } = await api.get(`${path}/events`);
  const [isStaff, seated, over] = ["role" in who, view.you != null, isOver(view)];
  const ownEyes = seated ? String(view.you.seat) : "public";
  const open = over && (seated || isStaff);
  const logged = !over && isStaff && who.live;
  const others = open || logged ? ["all", ...view.players.map((each) => String(each.seat))] : [];
  const queryOf = (eyes) => (eyes === ownEyes ? {} : eyes === "all" ? { reveal: "all" } : { seat: eyes });
  const logs = new Map([[ownEyes, events]]);
  const views = new Map();

  const history = {
    api,
    path,
    view,
    events,
    isStaff,
    seated,
    /** Whether every secret may be read, with no trace. */
    open,
    /** Whether secrets may be read, at the cost of an entry in the annex. They are then read only on request. */
    logged,
    eyes: [...new Set([...others, ownEyes])],
    usualEyes: open ? "all" : ownEyes,
    annex: { events: [], staff: [] },
    disputes: [],
    verdict: null,

    eventsFor: (eyes) => logs.get(eyes) ?? events,
    viewAt: (eyes, seq) => views.get(`${eyes} ${seq}`),

    async fetch(eyes, at) {
      const query = queryOf(eyes);
      const [past, log] = await Promise.all([
        api.get(path, { at, ...query }),
        logs.has(eyes) ? null : api.get(`${path}/events`, query),
      ]);
      if (log) logs.set(eyes, log.events.slice(0, events.length));
      if (views.size > MAX_VIEWS) views.clear();
      // A view is rounded up to the end of its move, so it stands for the events in between too.
      for (let seq = at; seq <= past.version; seq++) views.set(`${eyes} ${seq}`, past);
      // Reading the annex is logged as a look at every card, so it waits for just that to be asked.
      if (logged && eyes === "all" && log) history.annex = await api.get(`${path}/annex`);
    },

    async refresh() {
      [history.annex, history.disputes, history.verdict] = await Promise.all([
        open || seated ? api.get(`${path}/annex`) : history.annex,
        isStaff || seated ? api.get(`${path}/disputes`).then((page) => page.items) : [],
        open ? api.get(`${path}/verdict`) : null,
      ]);
      view.voided ||= history.disputes.some((each) => each.ruling?.voided);
    },
  };
  await history.refresh();
  return history;
}
