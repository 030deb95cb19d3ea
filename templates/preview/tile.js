// One Anki note on the page. A choice changes neither its height nor the places of its buttons.
import { choiceButton, element, sentence } from "/elements.js";
import { Findings } from "/findings.js";
import { Framed } from "/framed.js";
import { RewordBox } from "/rewording.js";
import { Tuner } from "/tuner.js";
import { view } from "/view.js";

const STATES = { deck: "In the deck", suggested: "Suggested", skipped: "Skipped", rejected: "Rejected" };

export class Tile {
  constructor(choices, { onKey, onSelect, switchOff }) {
    Object.assign(this, { choices, onKey, sibling: 0, keepsNumbers: false, drawing: 0, wantsAnswer: false });
    const button = (text, onclick) => element("button", { onclick }, text);
    this.buttons = {
      sibling: button("", () => this.turn(false, (this.sibling + 1) % this.card.ordinals.length)),
      ranges: button("Ranges", () => (this.showTuner(!this.tuner || this.tuner.element.hidden), this.tuner.element.hidden || this.tuner.focus())),
      numbers: button("New numbers", () => this.withNewNumbers()),
      kind: choiceButton("Switch off", () => (switchOff(this.card.builtIn), this.focus())),
      reword: button("Reword", () => this.reword()),
      accept: choiceButton("Accept", () => this.decide("accepted")),
      reject: choiceButton("Reject", () => this.decide("rejected")),
      flip: button("Flip", () => (this.flip(), this.awaitAnswer())),
    };
    this.framed = new Framed("Card", (inside) => {
      inside.addEventListener("keydown", (event) => event.key === "Escape" && this.focus(), true);
      inside.addEventListener("keydown", (event) => this.takesAsAnswer(event, true) || onKey(event));
      inside.addEventListener("focus", () => onSelect(this.card.id));
      inside.showAnswer = () => this.turn(true); // which a drill calls on Enter
      this.draw();
    });
    [this.state, this.reason, this.findings, this.label] = [element("b"), element("span"), new Findings(choices.saving), element("span")];
    const status = element("p", { className: "status" }, this.state, this.reason);
    const bar = element("div", { className: "bar" }, this.label, ...Object.values(this.buttons));
    this.rewording = new RewordBox(choices.questions, { onSave: (question) => choices.reword(this.card, question), onClose: () => this.focus() });
    this.element = element("article", { tabIndex: 0 }, status, this.framed.element, this.findings.element, this.rewording.element, bar);
    this.element.addEventListener("focusin", () => onSelect(this.card.id));
  }

  close() {
    this.framed.close();
    this.tuner?.framed.close();
    this.findings.close();
  }

  get frames() {
    return [this.framed, this.tuner?.framed, ...this.findings.frames];
  }

  showTuner(isShown) {
    if (!this.tuner) {
      this.tuner = new Tuner(this.choices, { onKey: this.onKey, onTrial: (sides) => this.showTrial(sides), onEscape: () => this.focus() });
      this.tuner.update(this.card);
      this.findings.element.after(this.tuner.element);
    }
    this.tuner.element.hidden = !isShown;
    this.buttons.ranges.ariaExpanded = String(isShown);
  }

  // The card follows what is typed, and stays as it last was while that gives no variants.
  showTrial(content) {
    const isNew = content && (this.trial || this.choices.draftOf(this.card)) && JSON.stringify(content) !== JSON.stringify(this.trial);
    if (!isNew) return;
    Object.assign(this, { trial: content, keepsNumbers: false });
    this.draw();
  }

  update(card) {
    const changed = card.hash !== this.card?.hash;
    const startsAfresh = !this.card || (changed && card.kind === "drill"); // what was typed answered other numbers
    const opensTuner = !this.card && card.isTunable && (this.choices.stateOf(card) === "suggested" || this.choices.draftOf(card));
    this.card = card;
    opensTuner ? this.showTuner(true) : this.tuner?.update(card);
    this.isPassedOver = this.choices.listedAs(card) === "skipped";
    Object.assign(this.element.dataset, { id: card.id, kind: card.kind, state: this.choices.stateOf(card) });
    this.findings.update(card.findings);
    this.rewording.update(card.id, card.question, card.isReworded);
    if (changed) Object.assign(this, { sibling: 0, trial: null });
    if (startsAfresh) Object.assign(this, { back: view.answers || this.isPassedOver, keepsNumbers: false });
    changed ? this.draw() : this.drawBar();
    if (!this.drawing) this.framed.mark();
  }

  focus() {
    this.element.focus({ preventScroll: true });
  }

  decide(verdict) {
    this.choices.decide([this.card], verdict);
    this.focus();
  }

  flip() {
    this.turn(!this.back);
  }

  reword() {
    if (!this.buttons.reword.hidden) this.rewording.open();
  }

  // The card's own script takes the key. On the back it has none, and the key must not come round to us again.
  uncoverLine() {
    this.framed.window?.document.dispatchEvent(new KeyboardEvent("keydown", { key: "n" }));
  }

  withNewNumbers() {
    this.keepsNumbers = false;
    this.turn(false);
    this.awaitAnswer();
  }

  turn(back, sibling = this.sibling) {
    Object.assign(this, { back, sibling });
    this.draw();
  }

  get asksForAnAnswer() {
    return this.card.kind === "drill" && !this.back;
  }

  get answerBox() {
    const boxes = [...(this.framed.window?.document.querySelectorAll(".entry input") ?? [])];
    return boxes.find((box) => !box.value) ?? boxes[0];
  }

  // Whatever is typed next is an answer, also before its box has been drawn.
  awaitAnswer() {
    this.wantsAnswer = this.asksForAnAnswer;
    if (this.wantsAnswer) this.framed.window?.focus();
  }

  // Sends a character that was typed beside a drill's boxes into them. Returns whether the key is dealt with.
  takesAsAnswer(event, isInFrame = false) {
    const isCharacter = /^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey;
    if (!isCharacter || !this.asksForAnAnswer) return false;
    const box = this.answerBox;
    if (!box) return this.drawing > 0;
    box.focus();
    // A browser types a key only into the document that it was pressed in.
    if (!isInFrame) {
      event.preventDefault();
      box.ownerDocument.execCommand("insertText", false, event.key);
    }
    return true;
  }

  drawBar() {
    const { card, buttons, choices } = this;
    const { kind, line, ordinals, builtIn, barred, reason, unchosen } = card;
    const [state, hasFailed] = [choices.stateOf(card), choices.hasFailed(card)];
    this.label.textContent = builtIn ? `built-in drill ${builtIn}` : `${kind} · line ${line}`;
    const hasDraft = Boolean(choices.draftOf(card));
    this.state.textContent = hasFailed ? "Not saved" : card.misfit && state !== "rejected" ? "Left out" : state === "deck" && choices.verdictOn(card) === "accepted" ? "Accepted" : STATES[state];
    this.state.classList.toggle("failed", hasFailed);
    // Once shown it stays, though a build takes the card in.
    this.showsReason ||= barred || card.misfit || unchosen !== "deck";
    this.reason.textContent = this.showsReason ? sentence(reason) : "";
    buttons.sibling.textContent = `Card ${this.sibling + 1} of ${ordinals.length}`;
    buttons.accept.textContent = hasDraft && (state === "deck" || card.misfit) ? "Keep changes" : this.isPassedOver ? "Accept anyway" : "Accept";
    buttons.reword.hidden = card.question === null || barred;
    buttons.ranges.hidden = !card.isTunable;
    buttons.kind.title = `Reject every level of ${builtIn}`;
    [buttons.sibling.hidden, buttons.numbers.hidden, buttons.kind.hidden] = [ordinals.length < 2, kind !== "drill", !builtIn];
    buttons.accept.disabled = barred || ((state === "deck" || (card.misfit && state !== "rejected")) && !hasDraft);
    buttons.reject.disabled = buttons.kind.disabled = barred || state === "rejected";
  }

  async draw() {
    this.drawBar();
    if (!this.framed.window) return;
    this.drawing += 1;
    try {
      await this.drawSide();
    } finally {
      this.drawing -= 1;
    }
    if (this.drawing) return;
    this.framed.mark();
    if (this.wantsAnswer && this.element.contains(document.activeElement)) this.answerBox?.focus();
    this.wantsAnswer = false;
  }

  async drawSide() {
    const saved = await this.framed.content(`/api/cards/${this.card.id}?${this.card.hash}`);
    const content = this.trial ?? saved;
    const [inside, ordinal] = [this.framed.window, this.card.ordinals[this.sibling]];
    const sides = content?.sides[ordinal];
    if (!sides || !inside) return;
    this.framed.tint(`card card${ordinal + 1}`);
    const [side, keepsNumbers] = [this.back ? "back" : "front", this.keepsNumbers];
    this.keepsNumbers = true;
    // A drill's back shows the numbers that its front chose.
    if (this.back && this.card.kind === "drill" && !keepsNumbers) inside.showSide(sides[0], content.css, false);
    await inside.showSide(sides[Number(this.back)], content.css, keepsNumbers);
    this.element.dataset.side = side;
  }
}
