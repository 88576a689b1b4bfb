/* The two reports' list: a filter, above groups of links that fold. The address names the chosen
 * one. */
{
  const { element, fill, toned, muted, address, grouped } = ftex;
  const MOST_UNFOLDED = 16; // rows: a longer list opens with only the chosen one's group unfolded
  const MOST_UNSCROLLED = 6; // rows: a longer group scrolls within what room the others leave

  /** What belongs to one item's pictures, and would mean nothing for the next. */
  const OWN_SETTINGS = { mip: null, surface: null, edit: null, ...ftex.Stage.PLACE_SETTINGS };

  /** An input whose `matches` tests whether a text has all the words typed. */
  function filterBox(attributes, onInput, onEnter) {
    const input = element("input", {
      type: "search",
      ...attributes,
      input: () => onInput(),
      keydown: (event) => event.key === "Enter" && onEnter(),
    });
    const accepts = (text) => {
      const words = input.value.toLowerCase().split(/\s+/);
      return words.every((word) => text.toLowerCase().includes(word));
    };
    const noMatch = () => `Nothing matches “${input.value.trim()}”.`;
    return { input, accepts, noMatch };
  }

  /** Escapes are optional in an address, so names are compared without them. */
  function unescaped(name) {
    try {
      return decodeURIComponent(name);
    } catch {
      return name;
    }
  }

  /** The folder gives way first, from its start, so that a long path leaves the row short. */
  function titleOf(path) {
    const nameAt = path.lastIndexOf("/") + 1,
      folder = path.slice(0, nameAt).replace(/^\.\//, "");
    return element(
      "span",
      { class: "title", title: path },
      folder && toned("folder muted", element("bdi", { dir: "ltr" }, folder)),
      ftex.pathLabel(path.slice(nameAt)),
    );
  }

  /** A heading that stays in sight with its count, and the rows that it folds. */
  class Group {
    constructor({ label, noun, tone, about, items }, links) {
      Object.assign(this, { items, noun });
      this.count = toned(`count ${tone}`);
      this.button = element(
        "button",
        { title: about ?? "", click: () => this.unfold(this.rows.hidden) },
        toned(`label ${tone}`, label),
        this.count,
      );
      this.rows = element(
        "div",
        { class: "rows", tabindex: -1 },
        about && element("p", {}, about),
        links,
      );
      this.section = element("section", {}, element("h2", {}, this.button), this.rows);
      this.showCount(items.length);
    }

    unfold(isOpen) {
      this.rows.hidden = !isOpen;
      this.button.setAttribute("aria-expanded", isOpen);
    }

    showCount(shown) {
      const all = this.noun
        ? ftex.counted(this.items.length, this.noun)
        : grouped(this.items.length);
      this.count.textContent = shown < this.items.length ? `${grouped(shown)} of ${all}` : all;
      this.section.hidden = !shown;
      this.rows.classList.toggle("long", shown > MOST_UNSCROLLED);
    }
  }

  /** Scrolls one element only: scrollIntoView would also take a narrow page from its pictures. */
  function scrollTo(link, scroller) {
    const box = link.getBoundingClientRect(),
      room = scroller.getBoundingClientRect();
    scroller.scrollTop +=
      box.top < room.top ? box.top - room.top : Math.ceil(Math.max(box.bottom - room.bottom, 0));
  }

  /** On a narrow page the list and the words lie above the pictures, and change in height. This keeps
   *  still whichever of the words and the pictures the user has scrolled to. */
  function keepingPlace(change) {
    const topOf = (part) => part.getBoundingClientRect().top;
    const main = document.querySelector("main");
    const anchor = topOf(main) < 0 ? ftex.byId("stage") : main,
      before = topOf(anchor);
    change();
    if (scrollY > 0) scrollBy(0, topOf(anchor) - before);
  }

  /** Groups are {label, noun, tone, about, items}, and items {name, title, detail, tone, figure, words,
   *  resets}: `name` is fit for an address, `words` are more for the filter to find, and `resets`
   *  are more settings that choosing it removes from the address.
   *  `onChoose` gets the item or null and, unless the user chose it here, the address's name. */
  class Listing {
    chosen = null;
    #stop = null; // the one link that Tab reaches
    #links = new Map();
    #groups;
    #filter = filterBox(
      { id: "filter", placeholder: "Filter", "aria-label": "Filter the list" },
      () => this.#applyFilter(),
      () => this.#chooseFirst(),
    );
    #noMatch = element("p", { id: "no-match", class: "muted", role: "status" });
    #position = muted();

    constructor(nav, groups, onChoose) {
      Object.assign(this, { onChoose, items: groups.flatMap((group) => group.items) });
      this.#groups = groups.map(
        (group) =>
          new Group(
            group,
            group.items.map((item) => this.#link(item)),
          ),
      );
      this.list = element(
        "div",
        { id: "list", keydown: (event) => this.#onKey(event) },
        this.#groups.map(({ section }) => section),
      );
      fill(nav, this.#filter.input, this.#noMatch, this.list);
      nav.after(this.#stepBar());
      this.#applyFilter();
      address.onChange(() => this.followAddress());
      new ResizeObserver(() => this.#reveal()).observe(nav);
      ftex.onKeys(
        (key) => nav.offsetParent && { j: () => this.#step(1), k: () => this.#step(-1) }[key],
      );
    }

    /** For a narrow screen, where the list is out of sight while the pictures are in it. */
    #stepBar() {
      const button = (id, step, label) =>
        element("button", { id, click: () => this.#step(step) }, label);
      const bar = element(
        "div",
        { id: "steps" },
        button("previous", -1, "‹ Previous"),
        this.#position,
        button("next", 1, "Next ›"),
      );
      bar.hidden = this.items.length < 2;
      return bar;
    }

    #link(item) {
      const click = (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        this.#pick(item);
      };
      const link = element(
        "a",
        { href: `#${item.name}`, tabindex: -1, click },
        titleOf(item.title),
        (item.detail || item.figure) &&
          element("small", {}, toned(item.tone, item.detail), toned("figure", item.figure)),
      );
      this.#links.set(item, link);
      return link;
    }

    get #shown() {
      return this.items.filter((item) => !this.#links.get(item).hidden);
    }

    #groupOf(item) {
      return this.#groups.find(({ items }) => items.includes(item));
    }

    followAddress() {
      const name = unescaped(address.name);
      const item = name
        ? this.items.find((other) => unescaped(other.name) === name)
        : this.items[0];
      this.#mark(item ?? null);
      this.onChoose(this.chosen, name);
    }

    #choose(item) {
      address.go({ ...OWN_SETTINGS, ...item.resets }, item.name);
      this.#mark(item);
      this.onChoose(item);
    }

    /** On a narrow screen, what was chosen lies below the list. */
    #pick(item) {
      this.#choose(item);
      document.querySelector("main").scrollIntoView();
    }

    #chooseFirst() {
      const [first] = this.#shown;
      if (!first) return;
      this.#pick(first);
      this.#links.get(first).focus({ preventScroll: true });
    }

    #mark(item) {
      const hadFocus = this.list.contains(document.activeElement),
        link = this.#links.get(item);
      const [left, entered] = [this.chosen, item].map((one) => this.#groupOf(one));
      this.#links.get(this.chosen)?.removeAttribute("aria-current");
      this.chosen = item;
      if (this.#shown.length > MOST_UNFOLDED) left?.unfold(false);
      entered?.unfold(true);
      this.#moveStop();
      link?.setAttribute("aria-current", true);
      if (hadFocus) link?.focus({ preventScroll: true });
      this.#reveal();
    }

    #reveal() {
      const link = this.#links.get(this.chosen);
      if (!link?.offsetParent) return;
      scrollTo(link, link.parentNode);
      scrollTo(link, this.list);
    }

    #moveStop() {
      const shown = this.#shown,
        at = shown.indexOf(this.chosen);
      if (this.#stop) this.#stop.tabIndex = -1;
      this.#stop = this.#links.get(shown[Math.max(at, 0)]);
      if (this.#stop) this.#stop.tabIndex = 0;
      this.#position.textContent = at < 0 ? "" : `${grouped(at + 1)} of ${grouped(shown.length)}`;
    }

    #applyFilter() {
      for (const [{ title, detail = "", words = "" }, link] of this.#links)
        link.hidden = !this.#filter.accepts(`${title} ${detail} ${words}`);
      const shown = this.#shown;
      const open = this.#groupOf(shown.includes(this.chosen) ? this.chosen : shown[0]);
      for (const group of this.#groups) {
        group.showCount(group.items.filter((item) => !this.#links.get(item).hidden).length);
        group.unfold(shown.length <= MOST_UNFOLDED || (group === open && this.chosen !== null));
      }
      fill(this.#noMatch, this.items.length > 0 && !shown.length && this.#filter.noMatch());
      this.#moveStop();
    }

    #step(step) {
      const shown = this.#shown;
      const next = shown[ftex.clamp(shown.indexOf(this.chosen) + step, 0, shown.length - 1)];
      if (next && next !== this.chosen) keepingPlace(() => this.#choose(next));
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

  Object.assign(ftex, { filterBox, Listing });
}
