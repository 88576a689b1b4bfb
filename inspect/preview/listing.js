/* What the two reports share: a list to choose from, and pictures that load when they are chosen. */
{
  const { element, fill, toned, address } = ftex;

  /** Runs a script that ftex_bundle_start began, and gives its {pictures, data}. A page opened from
   *  disk may run a script beside it, but may not read a file's bytes or pixels. */
  function loadBundle(url) {
    return new Promise((resolve, reject) => {
      const end = () => {
        script.remove();
        reject(new Error(`${url} is missing`)); // too late to matter, if it has delivered
      };
      const script = element("script", { src: url, load: end, error: end });
      script.deliver = (pictures, data) =>
        resolve({ pictures: (number) => pictures[number], data });
      document.head.append(script);
    });
  }

  /** A test of whether a text has all the words typed in an input. */
  function matcherOf(input) {
    const words = input.value.toLowerCase().split(/\s+/);
    return (text) => words.every((word) => text.toLowerCase().includes(word));
  }

  /** Escapes are optional in an address, so names are compared without them. */
  function unescaped(name) {
    try {
      return decodeURIComponent(name);
    } catch {
      return name;
    }
  }

  /** A filter above links, which together are one Tab stop. The address names the chosen one.
   *  Groups are {heading, items}, and items {name, title, detail, tone, figure, words}: `name` is
   *  fit for an address, and `words` are more for the filter to find.
   *  `onChoose` gets the item, or null and the name in the address, which no item has. */
  class Listing {
    chosen = null;
    #stop = null;
    #links = new Map();

    constructor(nav, groups, onChoose) {
      Object.assign(this, { groups, onChoose, items: groups.flatMap((group) => group.items) });
      const filter = element("input", {
        id: "filter",
        type: "search",
        placeholder: "Filter",
        "aria-label": "Filter the list",
        input: () => this.#filter(matcherOf(filter)),
      });
      const section = (group) =>
        (group.section = element(
          "section",
          {},
          group.heading && element("h2", {}, group.heading),
          group.items.map((item) => this.#link(item)),
        ));
      this.list = element(
        "div",
        { id: "list", keydown: (event) => this.#onKey(event) },
        groups.map(section),
      );
      fill(nav, filter, this.list);
      addEventListener("hashchange", () => this.followAddress());
      ftex.onKeys(
        (key) => nav.offsetParent && { j: () => this.#step(1), k: () => this.#step(-1) }[key],
      );
    }

    #link(item) {
      const click = (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        this.choose(item);
        // On a narrow screen, what was chosen lies below the list.
        document.querySelector("main").scrollIntoView();
      };
      const link = element(
        "a",
        { href: `#${item.name}`, tabindex: -1, click },
        toned("title", ftex.pathLabel(item.title)),
        item.detail &&
          element("small", {}, toned(item.tone, item.detail), toned("figure", item.figure)),
      );
      this.#links.set(item, link);
      return link;
    }

    get #shown() {
      return this.items.filter((item) => !this.#links.get(item).hidden);
    }

    followAddress() {
      const name = unescaped(address.name);
      const item = name
        ? this.items.find((other) => unescaped(other.name) === name)
        : this.items[0];
      this.#mark(item ?? null);
      this.onChoose(this.chosen, name);
    }

    choose(item) {
      this.#mark(item);
      address.update({ mip: null, surface: null }, item.name);
      this.onChoose(item);
    }

    #mark(item) {
      const hadFocus = this.list.contains(document.activeElement),
        link = this.#links.get(item);
      this.#links.get(this.chosen)?.removeAttribute("aria-current");
      this.chosen = item;
      this.#moveStop();
      if (!link) return;
      link.setAttribute("aria-current", true);
      if (hadFocus) link.focus({ preventScroll: true });
      // scrollIntoView would also scroll a narrow page away from the pictures.
      const box = link.getBoundingClientRect(),
        room = this.list.getBoundingClientRect();
      this.list.scrollTop +=
        Math.min(box.top - room.top - 2 * box.height, 0) + Math.max(box.bottom - room.bottom, 0);
    }

    #moveStop() {
      const shown = this.#shown;
      if (this.#stop) this.#stop.tabIndex = -1;
      this.#stop = this.#links.get(shown.includes(this.chosen) ? this.chosen : shown[0]);
      if (this.#stop) this.#stop.tabIndex = 0;
    }

    #filter(matches) {
      for (const { items, section } of this.groups) {
        for (const item of items)
          this.#links.get(item).hidden = !matches(
            `${item.title} ${item.detail ?? ""} ${item.words ?? ""}`,
          );
        section.hidden = items.every((item) => this.#links.get(item).hidden);
      }
      this.#moveStop();
    }

    #step(step) {
      const shown = this.#shown;
      const next = shown[ftex.clamp(shown.indexOf(this.chosen) + step, 0, shown.length - 1)];
      if (next && next !== this.chosen) this.choose(next);
    }

    #onKey(event) {
      const step = { ArrowDown: 1, ArrowUp: -1, End: Infinity, Home: -Infinity }[
        ftex.plainKey(event)
      ];
      if (!step) return;
      event.preventDefault();
      this.#step(step);
    }
  }

  /** Where the colour-space tag is wrong for the role, the codes are not
   *  what the game shows. Turns `texels` into that, and returns words for it, or "". */
  function showAsSampled(texels, role, isTagInDoubt) {
    const { srgb } = texels.format;
    if (!isTagInDoubt || srgb === (role === "color")) return "";
    texels.applyCurve(srgb ? ftex.CURVES.toLinear : ftex.CURVES.toSrgb);
    return srgb ? ", as sampled through sRGB" : ", as displayed without sRGB";
  }

  Object.assign(ftex, { loadBundle, matcherOf, Listing, showAsSampled });
}
