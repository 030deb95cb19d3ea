// Findings, with the three things that the learner can say of a doubted line. And the lines that they have decided on.
import { choiceButton, element, Parts, setChildren } from "/elements.js";
import { Framed } from "/framed.js";
import { say } from "/notices.js";

// What is being typed, by the finding's id. It outlasts a turn of the page.
export const drafts = new Map();

// A line and its correction, typeset, above buttons that send a verdict.
class Line {
  #drawn = "";

  constructor(saving) {
    this.saving = saving;
    this.framed = new Framed("The line and its correction", () => this.typeset(true));
    [this.heading, this.outcome] = [element("p"), element("span", { role: "status" })];
    this.bar = element("div", { className: "choices" });
    this.element = element("div", {}, this.heading, this.framed.element, this.bar);
  }

  close() {
    this.framed.close();
  }

  get versions() {
    return { written: this.item.written, correction: this.item.correction };
  }

  async typeset(isNewFrame = false) {
    const wanted = JSON.stringify(this.versions);
    if (!this.framed.window || (wanted === this.#drawn && !isNewFrame)) return;
    this.#drawn = wanted;
    const content = await this.saving.post("/api/versions", this.versions).catch(() => null);
    if (wanted !== this.#drawn) return;
    if (!content) return void (this.#drawn = "");
    this.framed.tint("card excerpt");
    await this.framed.window?.showSide(content.html, content.css);
  }

  async send(verdict, done, tex = "") {
    const { id } = this.item;
    const buttons = this.element.querySelectorAll("button");
    buttons.forEach((button) => (button.disabled = true));
    Object.assign(this.outcome, { textContent: "Saving…", className: "" });
    const unsent = { failure: "The preview did not take it. Try again." };
    const { failure, doubts } = await this.saving.post("/api/verdicts", { id, verdict, tex }, true).catch(() => unsent);
    Object.assign(this.outcome, { textContent: failure ? `Not saved. ${failure}` : done, className: failure ? "failed" : "" });
    if (failure) return buttons.forEach((button) => (button.disabled = false));
    drafts.delete(id);
    say(doubts.length ? `${done} Now the check doubts: ${doubts[0]}` : done);
  }
}

function summary({ line, code, message, text, fix, written, correction }) {
  const details = [text && !written && element("code", {}, text), fix && !correction && element("span", { className: "fix" }, fix)];
  return [element("b", {}, `Line ${line} · ${code}`), " ", message, ...details.filter(Boolean)];
}

class DoubtedLine extends Line {
  constructor(saving) {
    super(saving);
    this.take = choiceButton("Take this correction", () => this.send("take", "You corrected the line."));
    this.own = choiceButton("Type my own", () => this.edit(drafts.has(this.item.id) ? null : this.item.correction || this.item.written));
    this.keep = choiceButton("The line is right", () => this.send("keep", "You kept the line."));
    this.save = choiceButton("Use my correction", () => this.send("own", "You corrected the line.", this.box.value));
    this.box = element("textarea", { ariaLabel: "Your correction, in TeX", spellcheck: false, rows: 3 });
    this.box.oninput = () => (drafts.set(this.item.id, this.box.value), this.typeset());
    this.box.onkeydown = (event) => {
      event.stopPropagation(); // a letter is no shortcut here
      if (event.key === "Escape") this.edit(null);
      if (event.key === "Enter" && !event.isComposing) event.preventDefault(), this.save.click();
    };
    this.bar.append(this.take, this.save, this.own, this.keep, this.outcome);
    this.bar.before(this.box);
  }

  get versions() {
    return { written: this.item.written, correction: drafts.get(this.item.id) ?? this.item.correction };
  }

  // Null closes the box.
  edit(tex) {
    tex === null ? drafts.delete(this.item.id) : drafts.set(this.item.id, tex);
    this.update(this.item);
    (tex === null ? this.own : this.box).focus();
  }

  update(finding) {
    this.item = finding;
    const draft = drafts.get(finding.id);
    this.element.className = `finding ${finding.severity}`;
    this.heading.replaceChildren(...summary(finding));
    this.box.hidden = this.save.hidden = draft === undefined;
    if (draft !== undefined && this.box.value !== draft) this.box.value = draft;
    this.take.hidden = !finding.correction || draft !== undefined;
    this.own.textContent = draft === undefined ? "Type my own" : "Cancel";
    this.typeset();
  }
}

// A model gives no correction.
class ModelsDoubt extends Line {
  constructor(saving) {
    super(saving);
    this.framed.element.remove();
    this.bar.append(choiceButton("The line is right", () => this.send("keep", "You kept the line.")), this.outcome);
  }

  update(finding) {
    this.item = finding;
    this.element.className = `finding ${finding.severity}`;
    this.heading.replaceChildren(...summary(finding));
  }
}

class OtherFinding {
  element = element("p");

  update(finding) {
    this.element.className = `finding ${finding.severity}`;
    this.element.replaceChildren(...summary(finding));
  }
}

export class Findings {
  #parts = new Parts();

  constructor(saving, className = "") {
    this.saving = saving;
    this.element = element("div", { className });
  }

  get frames() {
    return this.#parts.all().map((part) => part.framed);
  }

  close() {
    this.#parts.finish();
  }

  update(findings) {
    const make = (finding) => () => (finding.written ? new DoubtedLine(this.saving) : finding.code === "model" ? new ModelsDoubt(this.saving) : new OtherFinding());
    const children = findings.map((finding, place) => this.#parts.place(finding.written || finding.code === "model" ? finding.id : place, make(finding), finding));
    this.#parts.finish();
    setChildren(this.element, children);
  }
}

export class DecidedLine extends Line {
  constructor(saving) {
    super(saving);
    this.element.className = "finding decided";
    this.bar.append(choiceButton("Undo", () => this.send("undo", "You took that back.")), this.outcome);
  }

  update(decided) {
    this.item = decided;
    const said = decided.verdict === "kept" ? "You said that this is right." : "You corrected this for your cards. The note is unchanged.";
    const rest = decided.line ? "" : " It is no longer found in the note.";
    this.heading.replaceChildren(element("b", {}, decided.line ? `Line ${decided.line}` : "Line not found"), " ", said + rest);
    this.typeset();
  }
}
