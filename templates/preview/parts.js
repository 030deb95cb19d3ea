// The parts of the list that are no card. Each has an `element`, and an `update` that fills it.
import { choiceButton, element, noteName, plural, sentence } from "/elements.js";
import { Framed } from "/framed.js";
import { highlight, termsOf } from "/search.js";
import { view } from "/view.js";

const noteLink = (source, address) => element("a", { href: address + encodeURIComponent(source) }, noteName(source));

// A button stays when it has done its work, so that no other slides into its place.
export class BulkButtons {
  constructor(choices) {
    this.choices = choices;
    this.accept = choiceButton("", () => choices.decide(this.suggested, "accepted"));
    this.reject = choiceButton("", () => choices.decide(this.suggested, "rejected"));
    this.rejectAll = choiceButton("", () => choices.decide(this.open, "rejected"));
    this.element = element("span", { className: "bulk" }, this.accept, this.reject, this.rejectAll);
  }

  update(cards) {
    const inState = (...states) => cards.filter((card) => states.includes(this.choices.stateOf(card)));
    [this.suggested, this.open] = [inState("suggested"), inState("deck", "suggested")];
    const offered = cards.filter((card) => this.choices.listedAs(card) === "suggested").length;
    const ofSuggestions = { hidden: !offered && !this.suggested.length, disabled: !this.suggested.length };
    const suggestions = this.suggested.length ? plural(this.suggested.length, "suggestion") : "suggestions";
    Object.assign(this.accept, ofSuggestions, { textContent: `Accept ${suggestions}` });
    Object.assign(this.reject, ofSuggestions, { textContent: `Reject ${suggestions}` });
    const textContent = `Reject all ${this.open.length ? this.open.length.toLocaleString("en") : ""}`;
    Object.assign(this.rejectAll, { hidden: cards.length <= Math.max(1, offered), disabled: !this.open.length, textContent });
  }
}

export class Heading {
  constructor(choices, openNote) {
    this.open = element("button", { onclick: () => openNote(this.source) }, "Show the note");
    [this.title, this.bulk, this.reason] = [element("h2"), new BulkButtons(choices), element("p", { className: "reason" })];
    this.element = element("div", { className: "note-heading" }, this.title, this.open, this.bulk.element, this.reason);
  }

  update({ source, deck }, index, cards) {
    const isGone = !index.notes.includes(source) && [...index.unplaced, ...index.waiting].some((item) => item.source === source);
    this.source = source;
    this.open.hidden = !source || !index.notes.includes(source) || (view.note && view.source === source);
    this.title.replaceChildren(source && !isGone ? noteLink(source, index.noteAddress) : noteName(source), element("small", {}, deck));
    const reason = isGone ? "This note is no longer in the vault." : index.withoutCards.find((note) => note.source === source)?.reason;
    Object.assign(this.reason, { textContent: sentence(reason ?? ""), hidden: !reason });
    this.bulk.update(cards);
  }
}

// It shows or hides the parts that follow it.
export class Fold {
  constructor(toggle) {
    this.button = element("button", { onclick: () => toggle(this.button.ariaExpanded !== "true") });
    this.element = element("div", { className: "fold" }, this.button);
  }

  update(text, isUnfolded) {
    Object.assign(this.button, { textContent: text, ariaExpanded: String(isUnfolded) });
  }
}

export class NotesWithoutCards {
  element = element("ul", { className: "without-cards" });

  update(notes, address, openNote) {
    const open = (source) => element("button", { onclick: () => openNote(source), hidden: view.note && view.source === source }, "Show the note");
    const row = ({ source, reason }) => element("li", {}, noteLink(source, address), element("span", { className: "reason" }, sentence(reason)), open(source));
    this.element.replaceChildren(...notes.map(row));
    highlight(this.element, termsOf(view.search));
  }
}

// A piece of a note, typeset, under a line that says why it is shown.
export class Excerpt {
  constructor(className, onKey) {
    this.status = element("p", { className: "status" });
    this.framed = new Framed("Text of the note", (inside) => {
      inside.addEventListener("keydown", onKey);
      this.draw();
    });
    this.element = element("section", { className }, this.status, this.framed.element);
  }

  close() {
    this.framed.close();
  }

  show({ excerpt, hash }, label, reason) {
    this.status.replaceChildren(element("b", {}, label), element("span", {}, reason));
    const address = `/api/excerpts/${excerpt}?${hash}`;
    if (address === this.address) return this.isDrawn && this.framed.mark();
    this.address = address;
    this.draw();
  }

  async draw() {
    this.isDrawn = false;
    const content = this.framed.window && (await this.framed.content(this.address));
    if (!content) return;
    this.framed.tint("card excerpt");
    await this.framed.window?.showSide(content.html, content.css);
    this.isDrawn = true;
    this.framed.mark();
  }
}

export class PassedText extends Excerpt {
  constructor(onKey) {
    super("passed", onKey);
  }

  update(text) {
    this.show(text, `Line ${text.line}`, `This gives no ${text.kind === "drill" ? "drill" : "card"}. ${sentence(text.reason)}`);
  }
}

export class UnplacedChoice extends Excerpt {
  constructor(choices, onKey) {
    super("unplaced", onKey);
    this.choices = choices;
    this.forget = choiceButton("Forget this choice", () => choices.decide([this.choice], "undecided"));
    this.element.append(element("div", { className: "bar" }, element("span", {}, "The choice holds again if the card comes back."), this.forget));
  }

  update(choice) {
    this.choice = choice;
    this.forget.disabled = this.choices.verdictOn(choice) !== choice.verdict;
    this.show(choice, "Card not found", `You ${choice.verdict} this card, but it can no longer be found in your notes.`);
  }
}
