// @ts-check
// Reaching a player who is not looking: which tab listens for them, its title, and notifications.

import { storage } from "./api.js";
import { h } from "./dom.js";
import { control } from "./widgets.js";

/** @typedef {{words: string, href: string}} Summons */

const LISTENER = "ninelives.listener";
const tab = `${Math.random()}`;
let [pageTitle, summonsTitle] = ["", ""];
let shownUntilMs = 0;

/** Of the hidden tabs only the one that was last looked at listens, since browsers keep six connections to a host. */
export const isListening = () => !document.hidden || (storage()?.getItem(LISTENER) ?? tab) === tab;

/** @param {() => void} onChange called when `isListening` may have changed */
export function takeTurnsListening(onChange) {
  function claim() {
    try {
      if (!document.hidden || !storage()?.getItem(LISTENER)) storage()?.setItem(LISTENER, tab);
    } catch {
      // With storage full, every tab listens.
    }
    onChange();
  }
  document.addEventListener("visibilitychange", claim);
  addEventListener("focus", claim);
  addEventListener("storage", ({ key, newValue }) => key === LISTENER && (newValue ? onChange() : claim()));
  addEventListener("pagehide", () => storage()?.getItem(LISTENER) === tab && storage()?.removeItem(LISTENER));
  claim();
}

/** How long the tab has been hidden, or 0 while it shows. */
export const hiddenForMs = () => (document.hidden ? Date.now() - shownUntilMs : 0);

/**
 * Runs `work` whenever the tab shows and stops it whenever the tab is hidden, until it ends by itself.
 * @param {AbortSignal} signal @param {(signal: AbortSignal) => Promise<void>} work
 */
export async function whileShown(signal, work) {
  while (!signal.aborted) {
    const changed = new AbortController();
    const end = () => changed.abort();
    signal.addEventListener("abort", end, { signal: changed.signal });
    document.addEventListener("visibilitychange", end, { signal: changed.signal });
    if (document.hidden) await new Promise((resolve) => changed.signal.addEventListener("abort", resolve));
    else await work(changed.signal);
    if (!changed.signal.aborted) return end();
  }
}

function showTitle() {
  const first = summonsTitle ? `● ${summonsTitle}` : pageTitle;
  document.title = first ? `${first} · Nine Lives` : "Nine Lives";
}

/** @param {string} title */
export function setTitle(title) {
  pageTitle = title;
  showTitle();
}

const canNotify = () => "Notification" in window && "serviceWorker" in navigator;
/** Phones show a notification only through a service worker. @returns {Promise<ServiceWorkerRegistration>} */
async function notifier() {
  const registration = await navigator.serviceWorker.register("/assets/notifier.js");
  while (!registration.active)
    await new Promise((resolve) =>
      (registration.installing ?? registration.waiting)?.addEventListener("statechange", resolve),
    );
  return registration;
}

/** Puts a call in the title and, if the tab is hidden, in a notification. Null takes both back. @param {Summons | null} summons */
export async function summon(summons) {
  summonsTitle = summons?.words ?? "";
  showTitle();
  if (!canNotify() || Notification.permission !== "granted") return;
  const registration = await notifier();
  for (const old of await registration.getNotifications()) old.close();
  if (summons && document.hidden && summonsTitle === summons.words)
    await registration.showNotification("Nine Lives", {
      body: summons.words,
      data: summons.href,
      icon: "/assets/icon.svg",
    });
}

/** Shown until the player has said yes or no. @param {() => void} redraw */
export function notificationSwitch(redraw) {
  const ask = () => Notification.requestPermission().then(redraw);
  const undecided = canNotify() && Notification.permission === "default";
  return undecided && h("p.notify", control("Notify me when this tab is hidden", ask, "quiet"));
}

document.addEventListener("visibilitychange", () => {
  shownUntilMs = Date.now();
});
navigator.serviceWorker?.addEventListener("message", ({ data }) => {
  location.hash = data;
});
navigator.serviceWorker?.startMessages();
