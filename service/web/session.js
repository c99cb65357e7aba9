// Who is here. A player stays for good; a staff key lasts only as long as the tab.

function kept(storage, name) {
  let fallback = null;
  return {
    get() {
      try {
        return JSON.parse(window[storage].getItem(name)) ?? fallback;
      } catch {
        return fallback;
      }
    },
    set(account) {
      try {
        window[storage].setItem(name, JSON.stringify(account));
      } catch {
        // With storage blocked, the account lasts until a reload.
        fallback = account;
      }
      dispatchEvent(new Event("account"));
    },
  };
}

export const player = kept("localStorage", "ninelives.player");
export const staff = kept("sessionStorage", "ninelives.staff");

export function forget(token) {
  for (const each of [player, staff]) if (each.get()?.token === token) each.set(null);
}
