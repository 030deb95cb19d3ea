// Gets choices into the ledger. One that cannot be saved waits here, in plain sight, and is tried again.
import { stored, store } from "/storage.js";

const RETRY_MILLISECONDS = 1500;
const LONGEST_KEEPALIVE = 1000; // choices; a browser finishes only a small request for a tab that has closed

// "withdrawn" and "undecided" both mean that the card has no choice.
export const asChoice = (verdict) => (verdict === "withdrawn" ? "undecided" : verdict);

export class Saving {
  waiting = new Map(); // by id: { verdict, tuning, replaces, name, hasFailed }
  lost = []; // the names of cards that were gone before the choice on them could be saved
  failure = "";
  token = "";
  #isSending = false;
  #lastTry = 0;

  // `savedVerdict` gives what the ledger holds for an id. `afterSending` must bring that up to date.
  constructor({ savedVerdict, afterSending, onChange }) {
    Object.assign(this, { savedVerdict, afterSending, onChange });
  }

  // Takes up what this tab had left unsaved before it was reloaded.
  restore() {
    this.waiting = new Map(stored("waiting").map(([id, choice]) => [id, { ...choice, hasFailed: true }]));
  }

  get failed() {
    return [...this.waiting.values()].filter((choice) => choice.hasFailed);
  }

  add(choices) {
    for (const { id, verdict, name, ...choice } of choices) {
      const earlier = this.waiting.get(id);
      const tuning = choice.tuning ?? earlier?.tuning;
      const replaces = asChoice(this.savedVerdict(id));
      if (earlier?.hasFailed && !this.#isSending && asChoice(verdict) === replaces && !tuning) this.waiting.delete(id);
      else this.waiting.set(id, { verdict, tuning, replaces, name, hasFailed: false });
    }
    this.#changed();
    this.#send();
  }

  // Returns the ids of the choices that it gave up.
  discard() {
    const ids = [...this.waiting.keys()].filter((id) => this.waiting.get(id).hasFailed);
    ids.forEach((id) => this.waiting.delete(id));
    this.lost = [];
    this.#changed();
    return ids;
  }

  retry() {
    if (this.#isSending || !this.waiting.size || performance.now() - this.#lastTry < RETRY_MILLISECONDS) return;
    // A choice that was made elsewhere in the meantime is the later one.
    for (const [id, { replaces }] of this.waiting) if (asChoice(this.savedVerdict(id) ?? replaces) !== replaces) this.waiting.delete(id);
    if (this.waiting.size) this.#send();
    else this.#changed();
  }

  #changed() {
    store("waiting", [...this.waiting]);
    this.onChange();
  }

  async #send() {
    if (this.#isSending || !this.waiting.size) return;
    this.#isSending = true;
    const sent = new Map(this.waiting);
    const { failure, unknown } = await this.#save(sent);
    await this.afterSending();
    const wasFailingAlready = failure && failure === this.failure && [...sent.values()].every((choice) => choice.hasFailed);
    for (const [id, choice] of sent) {
      const latest = this.waiting.get(id);
      if (failure) choice.hasFailed = true;
      else if (latest === choice) this.waiting.delete(id);
      else if (latest) latest.replaces = asChoice(choice.verdict);
    }
    this.lost.push(...unknown.map((id) => sent.get(id).name));
    [this.failure, this.#isSending, this.#lastTry] = [failure, false, performance.now()];
    if (!wasFailingAlready) this.#changed();
    if (this.failed.length < this.waiting.size) this.#send();
  }

  async post(address, content, keepalive = false) {
    const headers = { "Content-Type": "application/json", "X-Drillbook-Token": this.token };
    return (await fetch(address, { method: "POST", headers, body: JSON.stringify(content), keepalive })).json();
  }

  #save(choices) {
    const content = Object.fromEntries([...choices].map(([id, { verdict, tuning }]) => [id, tuning ? { verdict, tuning } : verdict]));
    const failure = { failure: "The preview did not take it.", unknown: [] };
    return this.post("/api/decisions", content, choices.size < LONGEST_KEEPALIVE).catch(() => failure);
  }
}
