// The card that the keys act on, and those keys. They act only on a card that is marked and in sight.
import { byId } from "/elements.js";
import { say } from "/notices.js";

const LEAST_IN_SIGHT = 100; // pixels
const PAUSE_IN_TYPING = 1000; // milliseconds

function isInSight(tile) {
  const { top, bottom, height } = tile.element.getBoundingClientRect();
  const from = Math.max(top, byId("header").getBoundingClientRect().bottom);
  const to = Math.min(bottom, innerHeight - byId("failure").offsetHeight);
  return to - from >= Math.min(LEAST_IN_SIGHT, height / 2);
}

export class Selection {
  #id = null;
  #wasInSight = false;
  #revealedAt = null; // how far the page was scrolled to show it
  #lastTyped = -Infinity;

  // `list` has the `cards` in their order, `tileOf` an id if it is on this page, and `turnTo` the page of an id.
  constructor(list, choices) {
    Object.assign(this, { list, choices });
    addEventListener("keydown", this.onKey);
    addEventListener("scroll", () => scrollY === this.#revealedAt || (this.#wasInSight = Boolean(this.#inSight)));
    // Cards grow as they load, and must not push it off the screen. Only the reader may scroll away from it.
    new ResizeObserver(() => {
      if (scrollY === this.#revealedAt || (this.#wasInSight && !this.#inSight)) this.#reveal();
    }).observe(byId("cards"));
  }

  get #inSight() {
    const tile = this.list.tileOf(this.#id);
    return tile && isInSight(tile) ? tile : null;
  }

  set = (id) => {
    document.querySelector("article.selected")?.classList.remove("selected");
    [this.#id, this.#revealedAt] = [id, null];
    this.list.tileOf(id)?.element.classList.add("selected");
    this.list.actions.onSelect(id);
    this.#wasInSight = Boolean(this.#inSight);
  };

  // After a drawing, in which its tile may have gone.
  check() {
    if (!this.list.tileOf(this.#id)) this.set(null);
  }

  #reveal() {
    this.list.tileOf(this.#id)?.element.scrollIntoView({ block: "nearest" });
    [this.#wasInSight, this.#revealedAt] = [Boolean(this.#inSight), scrollY];
  }

  goTo(id) {
    if (!id) return;
    this.list.turnTo(id);
    this.set(id);
    this.list.tileOf(id).focus();
    this.#reveal();
  }

  move(step) {
    const { cards, tileOf } = this.list;
    if (!this.#inSight) {
      const onThisPage = cards.filter(({ id }) => tileOf(id));
      const isNotAbove = ({ id }) => isInSight(tileOf(id)) || tileOf(id).element.getBoundingClientRect().top > byId("header").offsetHeight;
      return this.goTo((onThisPage.find(isNotAbove) ?? onThisPage.at(-1))?.id);
    }
    this.goTo(cards[cards.findIndex(({ id }) => id === this.#id) + step]?.id ?? this.#id);
  }

  async #undo() {
    if (this.choices.questions.waiting.length) await this.choices.questions.settled();
    this.goTo(this.choices.undo(this.list.cards));
  }

  undo = () => this.#undo();

  #withCard(action) {
    if (scrollY === this.#revealedAt) this.#reveal(); // a card above may have grown since the screen was last painted
    if (this.#inSight) action(this.#inSight);
    else say("No card in sight is marked. Click one, or press J.");
  }

  #decide(verdict) {
    this.#withCard(({ card }) => {
      this.choices.decide([card], verdict);
      this.move(1);
    });
  }

  #commands = {
    j: () => this.move(1),
    k: () => this.move(-1),
    f: () => this.#withCard((tile) => tile.flip()),
    a: () => this.#decide("accepted"),
    r: () => this.#decide("rejected"),
    e: () => this.#withCard((tile) => tile.reword()),
    q: () => this.list.actions.startCard(this.#inSight?.card.source),
    n: () => this.#withCard((tile) => tile.uncoverLine()),
    u: () => this.undo(),
    "/": () => byId("search").select(),
  };

  #onKeyInSearch(event) {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault(); // or Escape would empty the box
    event.target.blur();
    this.#lastTyped = -Infinity;
    if (event.key === "Enter") this.move(0);
  }

  onKey = (event) => {
    if (event.target === byId("search")) return this.#onKeyInSearch(event);
    if (event.key === "Escape") this.#lastTyped = -Infinity;
    const isInABox = event.target.matches?.("input:not([type=checkbox]), textarea");
    if (isInABox || !/^\S$/u.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    // These three may begin the answer to a drill, and N is for a derivation alone.
    const isOurs = !("eqn".includes(key) && this.#inSight?.asksForAnAnswer) && (key !== "n" || this.#inSight?.card.kind === "derivation");
    const command = isOurs && this.#commands[key];
    if (!command && this.#inSight?.takesAsAnswer(event)) return;
    event.preventDefault(); // or a filter that has the focus would jump to the option with that letter
    // A letter in the middle of a word is no command: the reader believes that a box has the focus.
    if (!command || performance.now() - this.#lastTyped < PAUSE_IN_TYPING) this.#lastTyped = performance.now();
    else if (!event.repeat || "jk".includes(key)) command();
  };
}
