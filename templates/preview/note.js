// The open note beside its cards: select the answer, type a question, and it is a card.
import { byId, element, noteName, onSingleClick, plural } from "/elements.js";
import { Framed } from "/framed.js";
import { joined, NoteText } from "/note-text.js";
import { say } from "/notices.js";
import { stored, store } from "/storage.js";
import { view } from "/view.js";

const TYPING_MILLISECONDS = 250;
const MOST_LINKS = 3;
const overlap = ([piece, first, end], [other, from, to]) => piece === other && from < end && first < to;

export class NotePane {
  #selected = null; // { source, version, places }
  #kept = []; // the places that stay when another is selected
  #cursor = null; // the piece from which the arrow keys go on
  #replaces = null; // the id of the card that is being given other text
  #loaded = ""; // which note, as of which plan
  #answers = 0; // how many were asked for, so that an older reply never replaces a newer
  #cards = new Map();
  #cardId = null;
  #answer = null;
  #timer = null;

  constructor(choices, questions, { showCard, onKey, undo, open }) {
    Object.assign(this, { choices, questions, showCard, undo, open, box: byId("question") });
    this.text = new NoteText({ onSelect: (places, how) => this.#onSelect(places, how), onKey: (event) => this.#takesAsQuestion(event) || onKey(event) });
    this.back = new Framed("The answer", () => this.#drawAnswer());
    byId("note-text").append(this.text.element);
    byId("answer").append(this.back.element);
    this.box.onkeydown = (event) => this.#onKey(event);
    this.box.oninput = () => {
      this.#keepDraft();
      clearTimeout(this.#timer);
      if (this.box.value.includes("$") || this.#answer?.hasQuestion) this.#timer = setTimeout(() => this.#fetchAnswer(), TYPING_MILLISECONDS);
    };
    byId("add").onclick = onSingleClick(() => this.#save());
    byId("add-place").onclick = () => this.#keepPlaces();
    byId("clear").onclick = () => this.#clear();
    questions.onTakeBack = (item) => this.#takeBack(item);
  }

  get frames() {
    return [this.text.framed, this.back];
  }

  restore() {
    [this.box.value = "", this.#selected = null, this.#replaces = null] = stored("new card");
  }

  #keepDraft() {
    store("new card", [this.box.value, this.#selected, this.#replaces]);
  }

  get #places() {
    const { source, version } = this.text.note ?? {};
    return this.#selected && this.#selected.source === source && this.#selected.version === version ? this.#selected.places : [];
  }

  update(index, plan) {
    const source = view.note && index.notes.includes(view.source) ? view.source : "";
    byId("note-pane").hidden = !source;
    document.body.classList.toggle("with-note", Boolean(source));
    if (!source) return;
    this.#cards = new Map(index.cards.filter((card) => card.source === source).map((card) => [card.id, card]));
    byId("note-name").textContent = noteName(source).split("/").pop();
    if (this.text.note && this.text.note.source !== source) {
      [this.#cursor, this.#kept] = [null, []];
      this.text.show(null);
    }
    if (this.#loaded !== `${plan} ${source}`) this.#load(source, (this.#loaded = `${plan} ${source}`));
    this.#draw();
  }

  async #load(source, wanted) {
    const reply = await this.choices.saving.post("/api/notes", { source, digest: this.text.note?.digest }).catch(() => null);
    if (wanted !== this.#loaded) return;
    if (!reply) return void (this.#loaded = "");
    const last = this.text.note;
    Object.assign(byId("note-failure"), { textContent: reply.failure ?? "", hidden: !reply.failure });
    if (reply.failure) this.text.show(null);
    else if (reply.blocks) this.text.show({ ...reply, source });
    else if (last) last.asked = reply.asked;
    if (last?.version !== reply.version) {
      this.#kept = [];
      this.#fetchAnswer();
    }
    this.#draw();
  }

  #askedBy(state) {
    const isIn = ([id]) => this.#cards.has(id) && this.choices.stateOf(this.#cards.get(id)) === state;
    return (this.text.note?.asked ?? []).filter(isIn);
  }

  #draw() {
    const [inDeck, suggested, places] = [this.#askedBy("deck"), this.#askedBy("suggested"), this.#places];
    const deckPlaces = inDeck.map(([, place]) => place);
    const whole = new Set(deckPlaces.filter(([piece, first, end]) => end - first === this.text.note.lengths[piece]).map(([piece]) => piece));
    this.text.mark("in-deck", deckPlaces);
    this.text.mark("suggested", suggested.map(([, place]) => place).filter(([piece]) => !whole.has(piece)));
    this.text.mark("of-the-card", this.#placesOf(this.#cardId));
    this.text.mark("chosen", places);
    const ids = [...new Set([...inDeck, ...suggested].filter(([, asked]) => places.some((place) => overlap(place, asked))).map(([id]) => id))];
    this.#drawLinks(ids);
    byId("add").textContent = this.#replaces ? "Give the card this text" : "Add the card";
    byId("add-place").disabled = !places.length;
    byId("add-place").ariaPressed = String(this.#kept.length > 0 && this.#kept.length === places.length);
    byId("clear").disabled = !places.length && !this.#replaces;
    byId("answer").classList.toggle("empty", !places.length);
    byId("composer").hidden = !byId("note-failure").hidden && !this.box.value;
    return ids;
  }

  #drawLinks(ids) {
    const name = (card) => (card.question || card.text) + (this.choices.stateOf(card) === "deck" ? "" : " (suggested)");
    const links = ids.slice(0, MOST_LINKS).map((id) => [id, name(this.#cards.get(id))]);
    if (JSON.stringify(links) === this.links) return;
    this.links = JSON.stringify(links);
    const link = ([id, text]) => element("button", { className: "link", title: text, onclick: () => this.showCard(id, true) }, text);
    byId("asked-by").replaceChildren(...(ids.length ? [`Asked by ${plural(ids.length, "card")}:`, ...links.map(link)] : []));
  }

  #placesOf(id) {
    return (this.text.note?.asked ?? []).filter(([other]) => other === id).map(([, place]) => place);
  }

  // The note follows the card that is marked in the list.
  followCard(id) {
    if (id === this.#cardId) return;
    this.#cardId = id;
    const places = this.#placesOf(id);
    this.text.mark("of-the-card", places);
    if (places.length && !places.some((place) => this.#places.some((chosen) => overlap(place, chosen)))) {
      this.text.reveal(places[0]);
      this.#cursor = places.findLast(([piece]) => Number.isInteger(piece))?.[0] ?? null;
    }
  }

  #wholePiece = (piece) => [piece, 0, this.text.note.lengths[piece]];

  #onSelect(places, { adds, widens, isClick, isUnfinished, card }) {
    if (!this.text.note) return;
    if (!places.length && card) return isClick ? this.showCard(card, true) : this.#tell("That is a flashcard already.");
    if (!places.length) return isClick || this.#tell("That cannot be an answer. Select text, items, rows of a table or formulas.");
    const [present, [piece]] = [this.#places, places.at(-1)];
    if (isClick) places = [this.#wholePiece(piece)];
    if (widens && present.length) places = this.text.between([...present, ...places]);
    const isTakenOut = adds && isClick && present.some(([other]) => other === piece);
    if (isTakenOut) this.#kept = [];
    this.#cursor = piece;
    const [asking] = this.#choose(isTakenOut ? present.filter(([other]) => other !== piece) : [...(adds ? present : this.#kept), ...places]);
    if (asking && isClick && !adds && !widens) this.showCard(asking, false);
    if (!isUnfinished) this.box.focus({ preventScroll: true });
  }

  // Returns the ids of the cards that ask for this already.
  #choose(places) {
    const { source, version } = this.text.note ?? {};
    this.#selected = places.length ? { source, version, places: joined(places) } : null;
    this.#tell("");
    this.#keepDraft();
    this.#fetchAnswer();
    return this.#draw();
  }

  #tell(trouble) {
    byId("trouble").textContent = trouble;
  }

  // The server also says where the text stands after an edit of the note.
  async #fetchAnswer() {
    const [turn, selected, question] = [++this.#answers, this.#selected, this.box.value];
    if (!selected || selected.source !== this.text.note?.source) return this.#drawAnswer(null);
    const reply = await this.choices.saving.post("/api/answers", { selected, question }).catch(() => null);
    if (turn !== this.#answers) return;
    if (reply?.failure) {
      this.#choose([]);
      return this.#tell(reply.failure);
    }
    if (reply?.selected.version === this.text.note?.version) this.#selected = reply?.selected ?? selected;
    this.#keepDraft();
    this.#draw();
    this.#drawAnswer(reply && { ...reply, hasQuestion: question.includes("$") });
  }

  #drawAnswer(answer = this.#answer) {
    this.#answer = answer;
    this.back.tint("card excerpt");
    this.back.window?.showSide(answer?.html ?? "", answer?.css ?? this.text.note?.css ?? "");
  }

  #step(by, widens) {
    const { lengths, headings } = this.text.note;
    let piece = this.#cursor === null ? this.text.firstPieceInSight : this.#cursor + by;
    while (piece in lengths && (!lengths[piece] || headings.includes(piece))) piece += this.#cursor === null ? 1 : by;
    if (!(piece in lengths)) return;
    const present = this.#places;
    const turnsBack = widens && present.some(([other]) => other === piece);
    const others = turnsBack ? present.filter(([other]) => other !== this.#cursor) : widens ? present : this.#kept;
    this.#cursor = piece;
    this.#choose([...others, this.#wholePiece(piece)]);
    this.text.reveal(this.#wholePiece(piece));
  }

  #keepPlaces() {
    this.#kept = this.#places;
    this.#draw();
    this.box.focus({ preventScroll: true });
  }

  #clear() {
    [this.#kept, this.#replaces] = [[], null];
    this.#choose([]);
  }

  // A click on the note's scroll bar takes the focus from the box, and the question must not then be read as commands.
  #takesAsQuestion(event) {
    const isCharacter = /^.$/u.test(event.key) && !event.ctrlKey && !event.metaKey;
    if (!isCharacter || !(this.#places.length || this.box.value)) return false;
    event.preventDefault();
    this.box.focus({ preventScroll: true });
    document.execCommand("insertText", false, event.key);
    return true;
  }

  #onKey(event) {
    if (event.isComposing) return;
    const hasControl = event.ctrlKey || event.metaKey;
    if (event.key === "Enter") hasControl ? this.#keepPlaces() : this.#save();
    else if (event.key === "Escape") this.#places.length || this.#replaces ? this.#clear() : this.box.blur();
    else if (["ArrowDown", "ArrowUp"].includes(event.key) && this.text.note) this.#step(event.key === "ArrowDown" ? 1 : -1, event.shiftKey);
    else if (event.key === "z" && hasControl && this.hasJustSaved && !this.box.value) this.#undo();
    else return void (event.key.length === 1 && (this.hasJustSaved = false));
    event.preventDefault();
  }

  // The question comes back into the box, since a slip in it is the likeliest reason.
  async #undo() {
    const saved = this.hasJustSaved;
    this.hasJustSaved = false;
    await this.questions.settled();
    if (this.choices.undoable.at(-1)?.summary !== saved.summary) return;
    this.undo();
    if (!this.box.value) this.#fill(saved.change);
  }

  #save() {
    const question = this.box.value.trim();
    const selected = this.#selected?.source === view.source ? this.#selected : null;
    if (!selected || !question) return this.#tell(selected ? "Type a question first." : "Select the answer in the note first.");
    const change = { type: "add", question, selected, id: this.#replaces ?? "" };
    const summary = this.#replaces ? `gave other text to the card “${question}”` : `added the card “${question}”`;
    this.hasJustSaved = { change, summary };
    say("Saving…");
    this.questions.save(change, summary);
    this.box.value = "";
    this.#clear();
    this.box.focus({ preventScroll: true });
  }

  #fill({ question, selected = null, id }) {
    [this.box.value, this.#selected, this.#replaces, this.#kept] = [question, selected, id || null, []];
    this.#keepDraft();
    this.#fetchAnswer();
    this.#draw();
    this.box.focus();
  }

  // Returns false, and says why, if the box holds another question.
  #start(source, card) {
    const isFree = !this.box.value.trim() || this.box.value === card.question;
    this.open(isFree ? source : view.source ?? source);
    if (isFree) this.#fill(card);
    else this.box.focus();
    this.#tell(isFree ? "" : "Add or delete the question in this box first.");
    return isFree;
  }

  #takeBack(item) {
    if (this.#start(item.change.selected.source, { ...item.change, selected: null })) this.questions.drop(item);
  }

  selectOtherText({ id, front, source }) {
    if (this.#start(source, { question: front, id })) say("Select the card's new answer, in this note or another, and press Enter.");
  }
}
