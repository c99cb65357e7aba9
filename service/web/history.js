// What a replay may read of one game, and the cache of it. "Eyes" are "all", "public" or a seat's number.
// The server limits a caller's heavy reads at one time, so they are made in turn.

import { client, gamePath, isOver } from "./api.js";

const MAX_VIEWS = 2_000;

export async function loadHistory(who, id) {
  const [api, path] = [client(who), gamePath(id)];
  const { events, view } = await api.get(`${path}/events`);
  const [isStaff, seated, over] = ["role" in who, view.you != null, isOver(view)];
  // An organiser who was drawn at this table is no referee of it, even after losing the seat.
  const drawn = events[0].data.players.some((each) => each.player_id === who.id);
  const tournament = !isStaff && !drawn && view.tournament_id && `/v1/tournaments/${view.tournament_id}`;
  const referee = isStaff || Boolean(tournament && (await api.get(tournament)).you?.organiser);
  const ownEyes = seated ? String(view.you.seat) : "public";
  const open = over && (seated || referee);
  const logged = !over && isStaff && who.live;
  const others = open || logged ? ["all", ...view.players.map((each) => String(each.seat))] : [];
  const queryOf = (eyes) => (eyes === ownEyes ? {} : eyes === "all" ? { reveal: "all" } : { seat: eyes });
  const logs = new Map([[ownEyes, events]]);
  const views = new Map();
  let queue = Promise.resolve();

  const history = {
    api,
    path,
    who,
    view,
    events,
    isStaff,
    /** Whether the reader may pause and rule: staff, or the organiser of the game's tournament. */
    referee,
    seated,
    /** Whether every secret may be read, with no trace. */
    open,
    /** Whether secrets may be read, at the cost of an entry in the annex. They are then read only on request. */
    logged,
    /** Whether `annex` has every seat's refused actions. */
    wholeAnnex: open,
    eyes: [...new Set([...others, ownEyes])],
    usualEyes: open ? "all" : ownEyes,
    annex: { events: [], staff: [] },
    disputes: [],
    verdict: null,

    eventsFor: (eyes) => logs.get(eyes) ?? events,
    viewAt: (eyes, seq) => views.get(`${eyes} ${seq}`),

    inTurn(read) {
      const reply = queue.then(read);
      queue = reply.catch(() => {});
      return reply;
    },

    /** Where looks are logged, this is one look. */
    async fetch(eyes, at) {
      const query = queryOf(eyes);
      const past = await history.inTurn(() => api.get(path, { at, ...query }));
      if (!logged && !logs.has(eyes))
        logs.set(eyes, (await history.inTurn(() => api.get(`${path}/events`, query))).events);
      if (views.size > MAX_VIEWS) views.clear();
      // A view is rounded up to the end of its move, so it stands for the events in between too.
      for (let seq = at; seq <= past.version; seq++) views.set(`${eyes} ${seq}`, past);
    },

    async readAnnex() {
      history.annex = await api.get(`${path}/annex`);
      history.wholeAnnex = open || logged;
    },

    refresh: () => history.inTurn(refresh),
  };

  async function refresh() {
    if (!over) {
      const update = await api.get(`${path}/events`, { after: events.length });
      events.push(...update.events);
      Object.assign(view, update.view);
    }
    const disputes = referee || seated ? (await api.get(`${path}/disputes`, { with_staff: true })).items : [];
    const statuses = (list) => list.map((each) => each.status).join();
    const changed = !history.verdict || statuses(disputes) !== statuses(history.disputes);
    if (open ? changed : seated) await history.readAnnex();
    if (open && changed) history.verdict = await api.get(`${path}/verdict`);
    history.disputes = disputes;
    view.voided ||= disputes.some((each) => each.ruling?.voided);
  }

  await history.refresh();
  return history;
}
