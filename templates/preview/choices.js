// Accepting, rejecting and undoing. The page changes at once, and the ledger follows.
import { noteName, plural } from "/elements.js";
import { say } from "/notices.js";
import { asChoice, Saving } from "/saving.js";
import { stored, store } from "/storage.js";

const VERBS = { accepted: "accepted", rejected: "rejected", undecided: "forgot the choice on" };

// A tuning of a formula's drill is its ranges, each [symbol, typed, isWhole], and its conditions.
export const NO_TUNING = [[], ""];
const inOneOrder = ([ranges, conditions]) => JSON.stringify([ranges.map(String).sort(), conditions]);
export const isSameTuning = (one, other) => inOneOrder(one) === inOneOrder(other);

function nameOf({ builtIn, kind, line, source }) {
  if (builtIn) return `the built-in drill ${builtIn}`;
  return line ? `the ${kind} card at line ${line} of ${noteName(source)}` : `a card of ${noteName(source)}`;
}

export class Choices {
  undoable = []; // of { summary, changes: [{ id, name, made, before, tuning, tuningBefore, wasOut }] }
  questions = null; // where a step that has a `question` is undone
  #saved = new Map(); // each id's verdict in the ledger
  #tunings = {}; // each id's tuning in the ledger
  #drafts = new Map(); // by id, the tunings that are typed and not yet accepted
  #heirs = {}; // the id of the card that took over each choice, where an edit made a new card of the old
  #listedAs = new Map(); // the state that a card had before it was chosen in the present list

  constructor(onChange, afterSending) {
    this.onChange = onChange;
    this.saving = new Saving({ savedVerdict: (id) => this.#saved.get(id), afterSending, onChange });
  }

  restore() {
    this.undoable = stored("undoable");
    this.#drafts = new Map(stored("drafts"));
    this.saving.restore();
  }

  // `recorded` are verdicts, and `tuned` are tunings, that reached the ledger after the index was made.
  follow(index, { recorded, tuned }) {
    this.#tunings = { ...index.tunings, ...tuned };
    const listed = [...index.cards, ...index.unplaced].map(({ id, verdict }) => [id, verdict]);
    this.#saved = new Map([...listed, ...Object.entries(recorded)]);
    this.#heirs = index.heirs;
  }

  savedTuning({ id }) {
    return this.saving.waiting.get(id)?.tuning ?? this.#tunings[id] ?? NO_TUNING;
  }

  draftOf = ({ id }) => this.#drafts.get(id);

  setDraft(card, tuning) {
    this.#keepDraft(card.id, isSameTuning(tuning, this.savedTuning(card)) ? null : tuning);
    this.onChange();
  }

  #keepDraft(id, tuning) {
    tuning ? this.#drafts.set(id, tuning) : this.#drafts.delete(id);
    store("drafts", [...this.#drafts]);
  }

  // What the drill would be under this tuning, or null if the server cannot say.
  trial(id, tuning) {
    return this.saving.post("/api/trials", { id, tuning }).catch(() => null);
  }

  hasFailed(card) {
    return Boolean(this.saving.waiting.get(card.id)?.hasFailed);
  }

  // A choice that could not be saved does not count.
  verdictOn(card) {
    return this.hasFailed(card) ? this.#saved.get(card.id) : this.#intended(card.id);
  }

  #intended(id) {
    return this.saving.waiting.get(id)?.verdict ?? this.#saved.get(id);
  }

  // One of deck, suggested, skipped and rejected.
  stateOf(card) {
    if (card.barred) return "skipped";
    if (card.misfit && this.verdictOn(card) !== "rejected") return "suggested";
    return { accepted: "deck", rejected: "rejected", undecided: card.unchosen, withdrawn: card.withdrawn }[this.verdictOn(card)];
  }

  // A card keeps its place when it is chosen, so that the choice can be seen and nothing moves under the pointer.
  listedAs(card) {
    return this.#listedAs.get(card.id) ?? this.stateOf(card);
  }

  keepPlaces(cards) {
    for (const card of cards) this.#listedAs.set(card.id, this.listedAs(card));
  }

  releasePlaces() {
    this.#listedAs.clear();
  }

  // Accepting a drill keeps its draft too, unless that gives no variants.
  decide(cards, verdict) {
    const drafts = new Map(verdict === "accepted" ? cards.filter(this.draftOf).map((card) => [card, this.draftOf(card)]) : []);
    if (!drafts.size) return this.#decide(cards, verdict, drafts);
    const trials = [...drafts].map(async ([card, tuning]) => ((await this.trial(card.id, tuning))?.variants ? [] : [card]));
    Promise.all(trials).then((failures) => {
      const unfit = failures.flat();
      this.#decide(cards.filter((card) => !unfit.includes(card)), verdict, drafts);
      if (unfit.length) say(`Not accepted: the ranges and conditions of ${nameOf(unfit[0])} give no variants.`);
    });
  }

  #decide(cards, verdict, drafts) {
    const changing = cards.filter((card) => !card.barred && (this.#intended(card.id) !== verdict || drafts.has(card)));
    if (!changing.length) return;
    // An undo leaves a suggestion as it was, with what was typed.
    const tuned = (card) => drafts.has(card) && { tuning: drafts.get(card), tuningBefore: this.savedTuning(card), wasOut: this.stateOf(card) !== "deck" };
    const changes = changing.map((card) => ({ id: card.id, name: nameOf(card), made: verdict, before: this.#verdictThatRestores(card), ...tuned(card) }));
    const isRetuned = changes.length === 1 && changes[0].wasOut === false;
    const summary = `${isRetuned ? "changed the numbers of" : VERBS[verdict]} ${changes.length === 1 ? changes[0].name : plural(changes.length, "card")}`;
    for (const card of changing) if (drafts.has(card) && this.draftOf(card) === drafts.get(card)) this.#keepDraft(card.id, null);
    this.keepPlaces(changing);
    this.remember({ summary, changes });
    this.saving.add(changes.map(({ id, name, tuning }) => ({ id, name, verdict, tuning })));
  }

  remember(step) {
    this.#setUndoable([...this.undoable, step]);
    say(`You ${step.summary}.`);
  }

  // To reword a card is to accept it. With no question, it has Drillbook's again.
  reword(card, question) {
    const accepts = question && this.#intended(card.id) !== "accepted";
    const changes = accepts ? [{ id: card.id, name: nameOf(card), made: "accepted", before: this.#verdictThatRestores(card), mayLag: true }] : [];
    this.keepPlaces([card]);
    this.questions.save({ type: "reword", id: card.id, question }, `${question ? "reworded" : "set back the question of"} ${nameOf(card)}`, changes);
  }

  // A build may send the card before the choice is undone. It would then stay in the deck if it were only undecided.
  #verdictThatRestores(card) {
    const verdict = this.#intended(card.id);
    return verdict === "undecided" && card.unchosen !== "deck" ? "withdrawn" : verdict;
  }

  // `listed` are the cards in the present list. Returns the id of the first of them that it changed back.
  undo(listed) {
    const last = this.undoable.at(-1);
    if (!last) return say("There is nothing to undo.");
    this.#setUndoable(this.undoable.slice(0, -1));
    if (last.question) this.questions.save(last.question);
    const changes = last.changes.map((change) => ({ ...change, id: this.#presentId(change.id), formerId: change.id }));
    // A later choice, made in another tab or in the terminal, is not this tab's to undo.
    const standing = changes.filter(({ id, made, before, mayLag }) => [made, mayLag && asChoice(before)].includes(asChoice(this.#intended(id) ?? made)));
    const overruled = changes.length - standing.length;
    const kept = overruled ? ` It leaves ${plural(overruled, "card")} that you have chosen again elsewhere.` : "";
    say(standing.length || last.question ? `Undone: you had ${last.summary}.${kept}` : "Nothing was undone, because you have chosen again elsewhere.");
    const ids = new Set(standing.map(({ id }) => id));
    const cards = listed.filter((card) => ids.has(card.id));
    this.keepPlaces(cards);
    // Until a build, the ledger holds the choice under the former id.
    const former = standing.filter(({ id, formerId }) => id !== formerId).map(({ formerId, name }) => ({ id: formerId, name, verdict: "withdrawn" }));
    for (const { id, tuning, wasOut } of standing) if (wasOut) this.#keepDraft(id, tuning);
    this.saving.add([...former, ...standing.map(({ id, name, before, tuningBefore }) => ({ id, name, verdict: before, tuning: tuningBefore }))]);
    return cards[0]?.id;
  }

  #presentId(id) {
    const passed = new Set();
    for (; this.#heirs[id] && !passed.has(id); id = this.#heirs[id]) passed.add(id);
    return id;
  }

  discardFailed() {
    const ids = new Set(this.saving.discard());
    const steps = this.undoable.map((step) => ({ ...step, changes: step.changes.filter(({ id }) => !ids.has(id)) }));
    this.#setUndoable(steps.filter((step) => step.changes.length || step.question));
    say("");
  }

  #setUndoable(steps) {
    store("undoable", (this.undoable = steps));
  }
}
