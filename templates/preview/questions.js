// Gets typed questions into the ledger, in order. One that cannot be saved stays in sight with its text.
import { byId, choiceButton, element, Parts, setChildren } from "/elements.js";
import { say } from "/notices.js";
import { stored, store } from "/storage.js";

const RETRY_MILLISECONDS = 1500;

class Unsaved {
  constructor(questions) {
    [this.text, this.reason] = [element("b"), element("span")];
    this.retry = choiceButton("Try again", () => questions.tryAgain(this.item));
    this.edit = choiceButton("Select the answer again", () => questions.onTakeBack(this.item));
    const bar = element("div", { className: "choices" }, this.retry, this.edit, choiceButton("Discard", () => questions.drop(this.item)));
    this.element = element("div", { className: "finding error" }, element("p", {}, this.text, " ", this.reason), bar);
  }

  update(item) {
    this.item = item;
    this.text.textContent = item.change.question ? `Not saved: ${item.change.question}` : "Not saved.";
    this.reason.textContent = item.refusal || "The preview does not answer. This page keeps trying for as long as it is open.";
    [this.retry.hidden, this.edit.hidden] = [!item.refusal, item.change.type !== "add"];
  }
}

export class Questions {
  waiting = []; // of { key, change, summary, changes, hasFailed, refusal }
  onTakeBack = null;
  #rows = new Parts();
  #sending = null;
  #lastTry = 0;
  #drafts = new Map(); // by id, the rewordings that are being typed

  constructor(choices, onChange) {
    Object.assign(this, { choices, onChange });
  }

  restore() {
    this.waiting = stored("questions");
    this.#drafts = new Map(stored("rewordings"));
    this.#draw();
  }

  get isUnsaved() {
    return this.waiting.length > 0 || this.#drafts.size > 0;
  }

  draftOf = (id) => this.#drafts.get(id);

  setDraft(id, text) {
    text === null ? this.#drafts.delete(id) : this.#drafts.set(id, text);
    store("rewordings", [...this.#drafts]);
  }

  // `summary` says what was done, after "You". With none, it cannot be undone. `changes` are the choices that it makes.
  save(change, summary, changes = []) {
    this.waiting.push({ key: `${Date.now()} ${Math.random()}`, change, summary, changes });
    this.#changed();
    this.#send();
  }

  tryAgain(item) {
    Object.assign(item, { refusal: "", hasFailed: false });
    this.#changed();
    this.#send();
  }

  drop(item) {
    this.waiting = this.waiting.filter((other) => other !== item);
    this.#changed();
  }

  retry() {
    if (performance.now() - this.#lastTry > RETRY_MILLISECONDS) this.#send();
  }

  // Once what is on its way has arrived, and so can be undone.
  settled = () => this.#sending ?? Promise.resolve();

  #send() {
    if (this.waiting.some((item) => !item.refusal)) this.#sending ??= this.#sendAll().finally(() => (this.#sending = null));
  }

  async #sendAll() {
    for (let item; (item = this.waiting.find((each) => !each.refusal)); ) {
      const reply = await this.choices.saving.post("/api/questions", item.change).catch(() => null);
      this.#lastTry = performance.now();
      if (reply?.undo) {
        if (item.summary) this.choices.remember({ summary: item.summary, changes: item.changes, question: reply.undo });
        this.drop(item);
      } else {
        for (const each of reply ? [item] : this.waiting) each.hasFailed = true;
        item.refusal = reply?.failure;
        say(`Not saved. ${item.refusal ?? ""}`);
        this.#changed();
        if (!reply) return;
      }
    }
  }

  #changed() {
    store("questions", this.waiting);
    this.#draw();
    this.onChange();
  }

  #draw() {
    const rows = this.waiting.filter((item) => item.hasFailed).map((item) => this.#rows.place(item.key, () => new Unsaved(this), item));
    this.#rows.finish();
    setChildren(byId("unsaved"), rows);
    byId("unsaved").hidden = !rows.length;
  }
}
