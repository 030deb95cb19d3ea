// The ranges and conditions of a formula's drill, beside three of its variants, which follow what is typed.
import { isSameTuning, NO_TUNING } from "/choices.js";
import { element, plural, setChildren } from "/elements.js";
import { Framed } from "/framed.js";

const PAUSE_IN_TYPING = 200; // milliseconds
const LONGEST = 200; // characters; the server has the same limit
let fields = 0;

// A box with the message that belongs to it.
class Field {
  constructor(label, onInput) {
    this.message = element("small", { id: `field-${(fields += 1)}`, ariaLive: "polite" });
    this.box = element("input", { ariaLabel: label, maxLength: LONGEST, spellcheck: false, autocapitalize: "off", oninput: onInput });
    this.box.setAttribute("aria-describedby", this.message.id);
  }

  show(fault, remark) {
    this.box.ariaInvalid = String(Boolean(fault));
    this.message.className = fault ? "fault" : "";
    if (this.message.textContent !== (fault || remark)) this.message.textContent = fault || remark;
  }
}

class SymbolRow extends Field {
  constructor({ name }, [, typed = "", isWhole = false] = [], onInput) {
    super(`Range of ${name}`, onInput);
    this.box.value = typed;
    this.whole = element("input", { type: "checkbox", checked: isWhole, ariaLabel: `Whole numbers for ${name}`, oninput: onInput });
    this.meaning = element("span");
    const title = element("div", {}, element("b", {}, ...name.split(/_([^\s()|/]+)/).map((part, at) => (at % 2 ? element("sub", {}, part) : part))), " ", this.meaning);
    this.element = element("div", { className: "symbol" }, title, this.box, this.message, element("label", {}, this.whole, " whole numbers"));
  }

  update({ meaning, guessed, understood, fault }) {
    this.meaning.textContent = meaning;
    this.box.placeholder = guessed;
    this.show(fault, understood && `Read as ${understood}`);
  }
}

export class Tuner {
  #rows = new Map(); // by symbol
  #filledWith = NO_TUNING;
  #turn = 0;
  #samples = null;

  // `onTrial` gets the sides of the card under the tuning that is typed, or nothing.
  constructor(choices, { onKey, onTrial, onEscape }) {
    Object.assign(this, { choices, onTrial });
    this.conditions = new Field("Conditions", this.#onInput);
    this.conditions.box.placeholder = "such as a < b, x != 0";
    this.symbols = element("div");
    this.status = element("p", { role: "status" });
    const button = (text, tuning) => element("button", { onclick: () => (this.#fill(tuning()), this.#onInput(), this.conditions.box.focus()) }, text);
    this.discard = button("Discard changes", () => choices.savedTuning(this.card));
    this.reset = button("Reset all", () => NO_TUNING);
    this.framed = new Framed("Three variants", (inside) => {
      inside.addEventListener("keydown", onKey);
      this.#samples ? this.#showSamples() : this.#try(0);
    });
    const conditions = element("div", { className: "symbol" }, element("div", {}, element("b", {}, "Conditions")), this.conditions.box, this.conditions.message);
    const form = element("div", {}, this.symbols, conditions, element("div", { className: "resets" }, this.discard, this.reset));
    this.element = element("div", { className: "tuner", role: "group", ariaLabel: "Ranges and conditions" }, form, element("div", {}, this.status, this.framed.element));
    this.element.addEventListener("keydown", (event) => event.key === "Escape" && onEscape());
  }

  update(card) {
    const tuning = this.choices.draftOf(card) ?? this.choices.savedTuning(card);
    const isAnother = !isSameTuning(tuning, this.#typed); // after an undo, or a change in another tab
    const hasChanged = this.card && card.hash !== this.card.hash;
    this.card = card;
    if (isAnother) this.#fill(tuning);
    if ((isAnother || hasChanged) && this.framed.window) this.#try(0);
    this.discard.hidden = !this.choices.draftOf(card) || isSameTuning(this.choices.savedTuning(card), NO_TUNING);
    this.reset.disabled = isSameTuning(tuning, NO_TUNING);
  }

  get #typed() {
    const shown = [...this.#rows].map(([symbol, row]) => [symbol, row.box.value.trim(), row.whole.checked]);
    const unshown = this.#filledWith[0].filter(([symbol]) => !this.#rows.has(symbol));
    return [[...shown.filter(([, typed, isWhole]) => typed || isWhole), ...unshown], this.conditions.box.value.trim()];
  }

  #rangeOf = (symbol) => this.#filledWith[0].find((range) => range[0] === symbol);

  #fill(tuning) {
    this.#filledWith = tuning;
    this.conditions.box.value = this.#filledWith[1];
    for (const [symbol, row] of this.#rows) [, row.box.value = "", row.whole.checked = false] = this.#rangeOf(symbol) ?? [];
  }

  #onInput = () => {
    this.#filledWith = this.#typed;
    this.choices.setDraft(this.card, this.#filledWith);
    this.#try(PAUSE_IN_TYPING);
  };

  // A trial that a later one overtakes shows nothing.
  async #try(delay) {
    const turn = (this.#turn += 1);
    await new Promise((resume) => setTimeout(resume, delay));
    const trial = turn === this.#turn && await this.choices.trial(this.card.id, this.#typed);
    if (turn !== this.#turn) return;
    if (!trial) return void (this.status.textContent = "The variants cannot be shown just now.");
    const made = (row) => this.#rows.get(row.symbol) ?? new SymbolRow(row, this.#rangeOf(row.symbol), this.#onInput);
    this.#rows = new Map(trial.symbols.map((row) => [row.symbol, made(row)]));
    for (const row of trial.symbols) this.#rows.get(row.symbol).update(row);
    const hadFocus = this.element.contains(document.activeElement);
    setChildren(this.symbols, [...this.#rows.values()].map((row) => row.element));
    if (hadFocus && !this.element.contains(document.activeElement)) this.conditions.box.focus();
    this.conditions.show(trial.fault, "");
    this.element.dataset.variants = trial.variants;
    this.status.textContent = trial.variants ? `${Math.min(3, trial.variants)} of ${plural(trial.variants, "variant")}` : "No variants, until the marked field is changed.";
    this.#samples = trial;
    this.onTrial(trial.card);
    await this.#showSamples();
  }

  async #showSamples() {
    this.framed.tint("card excerpt");
    await this.framed.window?.showSide(this.#samples.samples, this.#samples.card?.css ?? "");
  }

  focus() {
    (this.element.querySelector("[aria-invalid=true]") ?? this.element.querySelector("input")).focus();
  }
}
