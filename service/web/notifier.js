// @ts-check
// A service worker that only takes a press on a notification to its page. It sees no request.

// The DOM's types, which the other files need, have no service worker's scope.
const worker = /** @type {any} */ (self);

/** @param {string} hash */
async function open(hash) {
  const windows = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tab = windows.find((/** @type {{url: string}} */ each) => new URL(each.url).pathname === "/");
  if (!tab) return worker.clients.openWindow(`/${hash}`);
  tab.postMessage(hash);
  return tab.focus();
}

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data));
});
