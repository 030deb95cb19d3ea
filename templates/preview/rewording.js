// The box in which a card's question is reworded, and the quote cards that wait for a decision.
import { choiceButton, element, sentence } from "/elements.js";
import { Excerpt } from "/parts.js";

const LONGEST_QUESTION = 2000;

// What is typed outlasts a turn of the page and a reload.
export class RewordBox {
  // `onSave` gets the question, which is empty for Drillbook's own.
  constructor(questions, { onSave, onClose }) {
    Object.assign(this, { questions, onSave, onClose });
    this.box = element("textarea", { ariaLabel: "Your question", rows: 2, maxLength: LONGEST_QUESTION, dir: "auto" });
    this.box.oninput = () => questions.setDraft(this.id, this.box.value);
    this.box.onkeydown = (event) => {
      if (event.key === "Escape") this.#close();
      if (event.key === "Enter" && !event.isComposing) event.preventDefault(), this.#save();
    };
    this.setBack = choiceButton("Use Drillbook's question", () => (this.#close(), onSave("")));
    const buttons = [choiceButton("Save", () => this.#save()), choiceButton("Cancel", () => this.#close()), this.setBack];
    const bar = element("div", { className: "choices" }, ...buttons, element("small", {}, "Formulas go between $ signs. The card keeps its reviews."));
    this.element = element("div", { className: "reword", hidden: true }, this.box, bar);
  }

  update(id, question, isReworded = false) {
    Object.assign(this, { id, question });
    this.setBack.hidden = !isReworded;
    const draft = this.questions.draftOf(id);
    if (draft !== undefined && this.element.hidden) [this.box.value, this.element.hidden] = [draft, false];
  }

  open() {
    if (this.element.hidden) [this.box.value, this.element.hidden] = [this.question, false];
    this.box.focus();
    this.box.select();
  }

  #close() {
    this.questions.setDraft(this.id, null);
    this.element.hidden = true;
    this.onClose();
  }

  #save() {
    const question = this.box.value.trim();
    if (!question) return this.box.focus();
    this.#close();
    if (question !== this.question) this.onSave(question);
  }
}

export class WaitingCard extends Excerpt {
  constructor(questions, { onKey, selectOtherText }) {
    super("unplaced waiting", onKey);
    const save = (type, done, more = {}) => questions.save({ type, id: this.card.id, ...more }, `${done} “${more.question ?? this.card.front}”`);
    this.rewording = new RewordBox(questions, { onSave: (question) => save("reword", "took the new text, under the question", { question, now: this.card.now }), onClose: () => this.reword.focus() });
    this.take = choiceButton("Take the new text", () => save("take", "took the new text for", { now: this.card.now }));
    this.reword = choiceButton("Reword the question", () => this.rewording.open());
    const others = [choiceButton("Select other text", () => selectOtherText(this.card)), choiceButton("Remove the card", () => save("remove", "removed the card"))];
    this.element.append(this.rewording.element, element("div", { className: "bar" }, this.take, this.reword, ...others));
  }

  update(card) {
    this.card = card;
    this.take.hidden = this.reword.hidden = !card.now;
    this.rewording.update(card.id, card.front);
    this.show(card, "Needs a decision", `${sentence(card.reason)} Until you decide, it is left out of the deck.`);
  }
}
