// Draws one page of what the filters leave.
import { byId, element, noteName, Parts, plural, setChildren } from "/elements.js";
import { DecidedLine, Findings } from "/findings.js";
import { matching } from "/listing.js";
import { BulkButtons, Fold, Heading, NotesWithoutCards, PassedText, UnplacedChoice } from "/parts.js";
import { WaitingCard } from "/rewording.js";
import { Selection } from "/selection.js";
import { Tile } from "/tile.js";
import { view } from "/view.js";

const PAGE_SIZE = 36;

function whyEmpty(index) {
  if (view.source && !index.notes.includes(view.source)) return `The note ${noteName(view.source)} is no longer in the vault.`;
  return view.search || view.show || view.kind || view.flagged ? "Nothing here fits the search and the filters." : "There are no cards here.";
}

export class List {
  cards = []; // those that the keys go through, on all pages
  parts = new Parts();
  unfolded = new Map(); // the folds that the reader has opened or closed
  #pageOf = new Map();

  // `actions` are turnToPage, openNote, startCard, onSelect and selectOtherText.
  constructor(choices, actions) {
    Object.assign(this, { choices, actions, bulk: new BulkButtons(choices), selection: new Selection(this, choices) });
    byId("bulk").append(this.bulk.element);
  }

  tileOf = (id) => this.parts.get(`card ${id}`);

  turnTo(id) {
    if (!this.tileOf(id)) this.actions.turnToPage(this.#pageOf.get(id));
  }

  draw(index) {
    this.index = index;
    const { items, cards, cardsOf, withoutCards } = matching(index, this.choices);
    const pages = Math.max(1, Math.ceil(items.length / PAGE_SIZE));
    view.page = Math.min(view.page, pages - 1);
    const onPages = items.flatMap((item, place) => this.#cardsIn(item).map((card) => [card, Math.floor(place / PAGE_SIZE)]));
    this.cards = onPages.map(([card]) => card);
    this.#pageOf = new Map(onPages.map(([card, page]) => [card.id, page]));
    // The heading of a note gives the reason too, so an open note needs no list.
    const children = view.source === null || !items.length ? this.#notesWithoutCards(withoutCards, !items.length) : [];
    items.slice(view.page * PAGE_SIZE, (view.page + 1) * PAGE_SIZE).forEach((item, place, page) => {
      if (item.source !== page[place - 1]?.source) {
        children.push(this.parts.place(`heading ${item.source}`, () => new Heading(this.choices, this.actions.openNote), item, index, cardsOf.get(item.source) ?? []));
      }
      children.push(...this.#elementsOf(item));
    });
    this.parts.finish();
    setChildren(byId("cards"), children.length ? children : [element("p", { className: "loose" }, whyEmpty(index))]);
    this.selection.check();
    this.#drawTotals(cards, cardsOf.size, pages);
  }

  #drawTotals(cards, notes, pages) {
    const inState = (state) => cards.filter((card) => this.choices.stateOf(card) === state);
    byId("count").textContent = plural(inState("deck").reduce((total, card) => total + card.ordinals.length, 0), "card");
    byId("suggested").textContent = `${inState("suggested").length.toLocaleString("en")} suggested`;
    this.bulk.update(cards);
    byId("bulk").hidden = notes < 2;
    byId("scope").textContent = `In these ${plural(notes, "note")}${pages > 1 ? `, on all ${pages} pages` : ""}:`;
    byId("page").textContent = `Page ${view.page + 1} of ${pages}`;
    byId("previous").disabled = view.page === 0;
    byId("next").disabled = view.page === pages - 1;
  }

  #cardsIn({ card, passed, source }) {
    if (card) return [card];
    return passed && this.#isUnfolded(`passed ${source}`) ? passed.filter((item) => item.id) : [];
  }

  #elementsOf({ source, waiting, unplaced, findings, decided, card, passed }) {
    const { parts, choices } = this;
    const { onKey } = this.selection;
    const { selectOtherText } = this.actions;
    if (waiting) return waiting.map((each) => parts.place(`waiting ${each.id}`, () => new WaitingCard(choices.questions, { onKey, selectOtherText }), each));
    if (unplaced) return unplaced.map((choice) => parts.place(`unplaced ${choice.id}`, () => new UnplacedChoice(choices, onKey), choice));
    if (findings) return [parts.place(`findings ${source}`, () => new Findings(choices.saving, "loose"), findings)];
    if (decided) return this.#decidedLines(source, decided);
    if (card) return [this.#tile(card)];
    const key = `passed ${source}`;
    const row = (item) => (item.id ? this.#tile(item) : parts.place(`text ${item.excerpt}`, () => new PassedText(onKey), item));
    return [this.#fold(key, `Passed over: ${passed.length}`, this.#isUnfolded(key)), ...(this.#isUnfolded(key) ? passed.map(row) : [])];
  }

  #decidedLines(source, lines) {
    const key = `decided ${source}`;
    const isUnfolded = this.#isUnfolded(key, view.flagged || lines.some(({ line }) => !line));
    const row = (each) => this.parts.place(`decided ${each.id} ${each.verdict}`, () => new DecidedLine(this.choices.saving), each);
    return [this.#fold(key, `Lines that you corrected or kept: ${lines.length}`, isUnfolded), ...(isUnfolded ? lines.map(row) : [])];
  }

  #tile(card) {
    const switchOff = (kind) => this.choices.decide(this.index.cards.filter((other) => other.builtIn === kind), "rejected");
    const make = () => new Tile(this.choices, { onKey: this.selection.onKey, onSelect: this.selection.set, switchOff });
    return this.parts.place(`card ${card.id}`, make, card);
  }

  #notesWithoutCards(notes, isAllThereIs) {
    if (!notes.length) return [];
    const key = "without cards";
    const isUnfolded = this.#isUnfolded(key, isAllThereIs || Boolean(view.search));
    const fold = this.#fold(key, `${plural(notes.length, "note")} ${notes.length === 1 ? "gives" : "give"} no cards`, isUnfolded);
    return isUnfolded ? [fold, this.parts.place("notes", () => new NotesWithoutCards(), notes, this.index.noteAddress, this.actions.openNote)] : [fold];
  }

  #isUnfolded(key, byDefault = view.show === "skipped" || Boolean(view.search)) {
    return this.unfolded.get(key) ?? byDefault;
  }

  #fold(key, text, isUnfolded) {
    const toggle = (unfolds) => {
      this.unfolded.set(key, unfolds);
      this.draw(this.index);
    };
    return this.parts.place(key, () => new Fold(toggle), text, isUnfolded);
  }
}
