// Has a model write questions. The page first says what will go where, and only a click on that sends it.
import { byId, element, noteName, onSingleClick } from "/elements.js";
import { isOpen, itemsOf, view } from "/view.js";

const paragraphs = (lines, className = "") => lines.map((line) => element("p", { className }, line));

// The open note, or the folder that holds the notes of the open deck. Then each folder above that.
function scopesFor(index) {
  const sources = [...itemsOf(index), ...index.withoutCards].filter((item) => item.source && isOpen(item)).map(({ source }) => source);
  let parts = view.source ? view.source.split("/") : view.deck && sources.length ? sources[0].split("/").slice(0, -1) : [];
  while (!view.source && parts.length && !sources.every((source) => source.startsWith(parts.join("/") + "/"))) parts = parts.slice(0, -1);
  const paths = parts.map((_, at) => parts.slice(0, parts.length - at).join("/"));
  return [...paths.map((path) => [path, path === view.source ? `The note ${noteName(path)}` : `The folder ${path}`]), ["", "All the notes in this preview"]];
}

export class AskPanel {
  #turn = 0;
  #offer = null; // the request that was announced, with its digest
  #run = { is_running: false };
  #showsResults = false;

  constructor(saving, afterSending) {
    Object.assign(this, { saving, afterSending });
    byId("ask").onclick = () => this.#open();
    byId("ask-close").onclick = () => byId("asking").close();
    byId("ask-again").onclick = onSingleClick(() => this.#announce());
    byId("ask-send").onclick = onSingleClick(() => this.#announce(this.#offer));
    byId("ask-stop").onclick = () => saving.post("/api/asking", { scope: "", stops: true }).catch(() => null);
    byId("ask-scope").onchange = () => this.#announce();
    for (const box of [byId("ask-url"), byId("ask-model")]) {
      box.oninput = () => this.#show([], null);
      box.onkeydown = (event) => event.key === "Enter" && this.#announce();
    }
    byId("asking").onkeydown = (event) => event.stopPropagation(); // a letter is no shortcut here
  }

  #open() {
    if (!this.#run.is_running && !this.#showsResults) {
      byId("ask-scope").replaceChildren(...scopesFor(this.index).map(([value, text]) => element("option", { value }, text)));
      this.#announce();
    }
    this.#showsResults = false;
    byId("asking").showModal();
    this.#drawButtons();
  }

  // With an offer, the server starts if that is still what it would send.
  async #announce(offer = null) {
    const request = offer ?? { scope: byId("ask-scope").value, url: byId("ask-url").value.trim(), model: byId("ask-model").value.trim() };
    const turn = this.#show(paragraphs([offer ? "Starting…" : "Counting what is new…"]), null);
    const reply = await this.saving.post("/api/asking", request).catch(() => ({ failure: "The preview does not answer." }));
    if (turn !== this.#turn) return;
    if (reply.failure) return this.#show(paragraphs([reply.failure], "failed"), null);
    const changed = offer && !reply.hasStarted ? ["Nothing was sent, because the notes have changed."] : [];
    const lines = [...paragraphs(changed, "failed"), ...paragraphs(reply.lines), ...paragraphs(reply.withheld, "reason")];
    this.#show(lines, reply.digest && !reply.hasStarted ? { ...request, agreed: reply.digest } : null);
    if (!reply.hasStarted) return;
    await this.afterSending();
    if (!this.#run.is_running) this.#showResults(); // it may have ended before the page heard of it
  }

  #show(lines, offer) {
    byId("ask-lines").replaceChildren(...lines);
    this.#offer = offer;
    this.#drawButtons();
    return ++this.#turn;
  }

  #showResults() {
    this.#showsResults = !byId("asking").open;
    this.#show([...paragraphs(this.#run.results), ...paragraphs(this.#run.failures, "failed")], null);
  }

  update(index, run) {
    const hasEnded = this.#run.is_running && !run.is_running;
    [this.index, this.#run] = [index, run];
    if (hasEnded) this.#showResults();
    Object.assign(byId("ask-bar"), { max: run.total || 1, value: run.done });
    byId("ask-task").textContent = `${run.task}: ${run.done} of ${run.total} requests`;
    this.#drawButtons();
  }

  #drawButtons() {
    const { is_running: isRunning, done = 0, total = 0 } = this.#run;
    byId("ask").textContent = isRunning ? `Asking: ${done} of ${total}` : this.#showsResults ? "The model has finished" : "Ask a model…";
    byId("ask-choices").disabled = isRunning;
    [byId("ask-progress").hidden, byId("ask-stop").hidden] = [!isRunning, !isRunning];
    [byId("ask-send").hidden, byId("ask-again").hidden] = [isRunning || !this.#offer, isRunning || Boolean(this.#offer)];
  }
}
