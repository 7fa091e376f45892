// The reader's language: nouns and sentences, as the server sent them.

export class Wording {
  constructor({ nouns, words, house }, match) {
    Object.assign(this, { nouns, words, house, match });
  }

  name(kind, key) {
    return this.nouns[kind][key].name;
  }

  text(kind, key) {
    return this.nouns[kind][key].text;
  }

  say(key, values = {}) {
    return this.words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
  }

  /** How the viewer announces a fighter of the API. A house fighter's stored name is its id. */
  announce({ id, name }) {
    const house = Object.hasOwn(this.house, id);
    return { name: house && id === name ? this.house[id] : name, house };
  }

  /** Isolated, so that a right-to-left name cannot reorder the sentence around it. */
  fighter(side) {
    return `\u2068${this.match.fighters[side].name}\u2069`;
  }

  verdict() {
    const { winner } = this.match.replay;
    return winner ? this.say("stage.wins", { name: this.fighter(winner) }) : this.say("stage.draw");
  }
}
