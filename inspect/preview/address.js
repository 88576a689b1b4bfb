/* The address, #NAME?KEY=VALUE, holds what is shown, so that a reload, a link and Back all bring it
 * back. A page writes to it as the user acts, and follows it when it changes. */
{
  // Browsers ignore a page that rewrites its address at every frame of a drag.
  const PAUSE_MS = 300;

  let waiting = null; // {changes, hash, timer} of updateSoon

  const waitingChanges = () => (waiting?.hash === location.hash ? waiting.changes : {});

  function forgetWaiting() {
    clearTimeout(waiting?.timer);
    waiting = null;
  }

  /** A setting of null is removed. */
  function hashWith(changes, name) {
    const settings = Object.entries({ ...address.settings, ...changes }).filter(
      ([, value]) => value !== null,
    );
    const query = String(new URLSearchParams(settings)).replaceAll("%2C", ",");
    return `#${name}${query && "?"}${query}`;
  }

  function write(method, changes, name) {
    const hash = hashWith(changes, name);
    forgetWaiting();
    if (hash !== (location.hash || "#")) history[method](null, "", hash);
  }

  const address = {
    get name() {
      return location.hash.slice(1).split("?")[0];
    },

    get settings() {
      return Object.fromEntries(new URLSearchParams(location.hash.split("?")[1]));
    },

    /** The `count` numbers of a setting such as 12,34, or null if it is anything else. */
    numbers(key, count) {
      const parts = this.settings[key]?.split(",").map((part) => parseFloat(part));
      return parts?.length === count && parts.every(Number.isFinite) ? parts : null;
    },

    /** Calls back when a link, Back or the user changes it. "hashchange" would come too late: a
     *  picture that finished loading meanwhile would write over the new address. */
    onChange(follow) {
      addEventListener("popstate", follow);
    },

    /** For another way to look at the same picture. */
    update(changes) {
      write("replaceState", { ...waitingChanges(), ...changes }, this.name);
    },

    /** The same, for what changes many times a second. */
    updateSoon(changes) {
      const all = { ...waitingChanges(), ...changes };
      forgetWaiting();
      const timer = setTimeout(() => this.update({}), PAUSE_MS);
      waiting = { changes: all, hash: location.hash, timer };
    },

    /** For another picture: Back returns to this one. */
    go(changes, name = this.name) {
      this.update({});
      write("pushState", changes, name);
    },
  };

  ftex.address = address;
}
