// Where a fighter's unsubmitted code is stored. A draft is `{code, base}`, and `base` is the
// latest version that its author knew of.
//
// sessionStorage has what this tab shows, for a reload. localStorage has every draft, for when its
// tab is gone. Each load of the page writes under a key of its own, so no tab overwrites another.

export class Drafts {
  #prefix;
  #key;

  constructor(fighter) {
    this.#prefix = `draft:${fighter}`;
    this.#key = this.#newKey();
  }

  #newKey() {
    return `${this.#prefix}:${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
  }

  #read(key) {
    const text = localStorage.getItem(key);
    // The first release kept one draft, as bare code.
    const draft = key === this.#prefix ? { code: text, base: null, time: 0 } : JSON.parse(text);
    return { ...draft, key };
  }

  #write(key, draft) {
    localStorage.setItem(key, JSON.stringify({ ...draft, time: Date.now() }));
  }

  #ofTab() {
    return JSON.parse(sessionStorage.getItem(this.#prefix));
  }

  /** All but this page's own, newest first. */
  others() {
    return Object.keys(localStorage)
      .filter((key) => `${key}:`.startsWith(`${this.#prefix}:`) && key !== this.#key)
      .map((key) => this.#read(key))
      .filter(({ code }) => typeof code === "string")
      .sort((a, b) => b.time - a.time);
  }

  /** What this tab showed last. A new tab goes on with the newest draft that was not set aside. */
  toResume() {
    const shown = this.#ofTab();
    return shown ? shown.draft : this.others().find(({ aside }) => !aside);
  }

  /** Whether the tab has loaded the editor again since, as it may have before the Back button. */
  isOvertaken() {
    return this.#ofTab()?.key !== this.#key;
  }

  /** `null` is no draft. A `restored` one is on the server too. Throws if the storage is full. */
  keep(draft) {
    sessionStorage.setItem(this.#prefix, JSON.stringify({ key: this.#key, draft }));
    if (draft && !draft.restored) this.#write(this.#key, draft);
    else localStorage.removeItem(this.#key);
  }

  /** Throws if the storage is full. */
  setAside(draft) {
    this.#write(this.#newKey(), { ...draft, aside: true });
  }

  /** For code that is safe elsewhere, or that its author deletes. */
  remove(code) {
    for (const draft of this.others()) if (draft.code === code) localStorage.removeItem(draft.key);
  }

  removeAll() {
    for (const { key } of [...this.others(), { key: this.#key }]) localStorage.removeItem(key);
    sessionStorage.removeItem(this.#prefix);
  }

  /** Calls `listener(isOwn)` when another tab changes a draft. `isOwn`: it took this page's. */
  onChange(listener) {
    addEventListener("storage", ({ key }) => listener(key === null || key === this.#key));
  }
}
