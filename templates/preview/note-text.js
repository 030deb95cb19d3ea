// The text of the open note, in its frame. A "place" is [piece, first, end]: those words of that piece of the note.
// A line such as "Question :: Answer" may be no piece. The id of its card then stands for the piece.
import { groupBy } from "/elements.js";
import { Framed } from "/framed.js";

const STRETCH = "[data-word], [data-whole]"; // a word, or something that is taken whole
const LETTER = /[\p{L}\p{N}]/u;
const ROW_END = "ends-piece-";
const CLICK = 4; // pixels that the pointer may move
const SETTLED = 500; // milliseconds after which a selection by touch counts

// One place for each piece.
export function joined(places) {
  const byPiece = new Map();
  for (const [piece, first, end] of places) {
    const [, earlier = first, later = end] = byPiece.get(piece) ?? [];
    byPiece.set(piece, [piece, Math.min(first, earlier), Math.max(end, later)]);
  }
  return [...byPiece.values()].sort((a, b) => a[0] - b[0]);
}

export class NoteText {
  #blocks = []; // of { html, element, firstPiece }
  #blockOf = new WeakMap();
  #marked = new Map(); // by class, the elements that have it
  #marks = new Map(); // by class, the places that are to have it
  #stretches = null; // by piece
  #flashcards = new Map(); // the stretches of each, by its id
  #typesetting = Promise.resolve();
  #near = null;
  #pressed = null;
  note = null;

  // `onSelect` gets places, and { adds, widens, isClick, isUnfinished, card }.
  constructor({ onSelect, onKey }) {
    this.onSelect = onSelect;
    this.framed = new Framed("The note", (inside) => this.#start(inside, onKey), "/note-frame.html");
    this.element = this.framed.element;
  }

  #start(inside, onKey) {
    const typeset = (entries) => this.#typeset(entries.filter((entry) => entry.isIntersecting).map((entry) => entry.target));
    this.#near = new inside.IntersectionObserver(typeset, { root: inside.document, rootMargin: "1200px" });
    inside.addEventListener("keydown", onKey);
    inside.addEventListener("dragstart", (event) => event.preventDefault());
    inside.addEventListener("mousedown", (event) => (this.#pressed = event.button ? null : event));
    inside.addEventListener("mouseup", (event) => this.#release(event));
    let timer;
    inside.document.addEventListener("selectionchange", () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.#pressed || inside.getSelection().isCollapsed || this.onSelect(this.#selected(), { isUnfinished: true }), SETTLED);
    });
    this.#blocks = [];
    this.show(this.note);
  }

  // A block that is as it was stays in place, with its typeset formulas.
  show(note) {
    this.note = note;
    const inside = this.framed.window;
    if (!inside || !this.#near) return; // the frame's scripts run before its load event, which shows the note
    const stage = inside.document.getElementById("qa");
    this.framed.tint("card");
    if (note) [inside.document.getElementById("look").textContent, stage.dir] = [note.css, note.direction || "auto"];
    const old = new Map();
    for (const block of this.#blocks.toReversed()) old.has(block.html) ? old.get(block.html).push(block) : old.set(block.html, [block]);
    this.#blocks = (note?.blocks ?? []).map(([html, firstPiece]) => Object.assign(old.get(html)?.pop() ?? this.#newBlock(html), { firstPiece }));
    for (const block of [...old.values()].flat()) {
      block.element.querySelectorAll(".formula").forEach((formula) => this.#near.unobserve(formula));
      block.element.remove();
    }
    let next = stage.firstChild;
    for (const { element } of this.#blocks) element === next ? (next = next.nextSibling) : stage.insertBefore(element, next);
    this.#flashcards = groupBy([...stage.querySelectorAll("[data-card]")].map((stretch) => ({ stretch, id: stretch.dataset.card })), "id");
    this.#markAgain();
  }

  // The server has sanitized this HTML, and the page's policy lets no script of it run.
  #newBlock(html) {
    const block = { html, element: this.framed.window.document.createElement("div") };
    Object.assign(block.element, { className: "block", innerHTML: html });
    // A click selects here, and a drag must be able to start on a link.
    block.element.querySelectorAll("a").forEach((link) => link.removeAttribute("href"));
    block.element.querySelectorAll(".formula").forEach((formula) => this.#near.observe(formula));
    this.#blockOf.set(block.element, block);
    return block;
  }

  #typeset(formulas) {
    if (!formulas.length) return;
    formulas.forEach((formula) => this.#near.unobserve(formula));
    const inside = this.framed.window;
    const typeset = async () => {
      await inside.loadMathJax();
      inside.MathJax.typesetClear();
      await inside.MathJax.typesetPromise(formulas.filter((formula) => formula.isConnected));
      const ends = formulas.flatMap((formula) => [...formula.querySelectorAll(`mjx-math [class*="${ROW_END}"]`)]);
      ends.forEach((end) => this.#placeRows(end));
      if (ends.length) this.#markAgain();
    };
    this.#typesetting = this.#typesetting.then(typeset).catch(console.error);
  }

  // A piece may be several typeset rows, and only the last has its number.
  #placeRows(end) {
    const number = parseInt(end.className.split(ROW_END)[1]);
    const length = this.note.lengths[this.#firstPieceAround(end) + number];
    for (let row = end.closest("mjx-mtr"); length && row && !row.dataset.whole; row = row.previousElementSibling) row.dataset.whole = [number, 0, length];
  }

  #firstPieceAround(node) {
    return this.#blockOf.get(node.closest("#qa > .block"))?.firstPiece;
  }

  #placeOf(stretch, firstPiece = this.#firstPieceAround(stretch)) {
    const [piece, first, end] = (stretch.dataset.word ?? stretch.dataset.whole).split(",").map(Number);
    return [firstPiece + piece, first, end];
  }

  // Only the block that holds the piece is looked through.
  #stretchesOf(piece) {
    if (typeof piece === "string") return (this.#flashcards.get(piece) ?? []).map(({ stretch }) => [stretch, [piece, 0, 1]]);
    if (!this.#stretches.has(piece)) {
      const block = this.#blockWith(piece);
      const found = new Map([[piece, []]]);
      for (const stretch of block?.element.querySelectorAll(STRETCH) ?? []) {
        const place = this.#placeOf(stretch, block.firstPiece);
        found.has(place[0]) ? found.get(place[0]).push([stretch, place]) : found.set(place[0], [[stretch, place]]);
      }
      found.forEach((stretches, number) => this.#stretches.set(number, stretches));
    }
    return this.#stretches.get(piece);
  }

  #blockWith(piece) {
    return this.#blocks.findLast(({ firstPiece }) => firstPiece <= piece);
  }

  #elementsIn(places) {
    if (!this.#stretches) return [];
    return places.flatMap(([piece, first, end]) => this.#stretchesOf(piece).filter(([, [, from, to]]) => from < end && first < to).map(([stretch]) => stretch));
  }

  mark(className, places) {
    this.#marks.set(className, places);
    const [old, wanted] = [this.#marked.get(className) ?? new Set(), new Set(this.#elementsIn(places))];
    for (const stretch of old) if (!wanted.has(stretch)) stretch.classList.remove(className);
    for (const stretch of wanted) if (!old.has(stretch)) stretch.classList.add(className);
    this.#marked.set(className, wanted);
  }

  #markAgain() {
    this.#stretches = new Map();
    this.#marks.forEach((places, className) => this.mark(className, places));
  }

  // Scrolls the frame alone, and not the page around it.
  reveal(place) {
    const [inside, shown] = [this.framed.window, this.#elementsIn([place])];
    const ends = shown.length ? [shown[0], shown.at(-1)] : [this.#blockWith(place[0])?.element];
    if (!inside || !ends[0]) return;
    const [top, bottom] = [ends[0].getBoundingClientRect().top, ends.at(-1).getBoundingClientRect().bottom];
    if (top < 0 || bottom > inside.innerHeight) inside.scrollBy(0, top - inside.innerHeight / 4);
  }

  get firstPieceInSight() {
    const isInSight = (node) => node.getBoundingClientRect().bottom > 0;
    for (const { element, firstPiece } of this.#blocks) {
      const stretch = isInSight(element) && [...element.querySelectorAll(STRETCH)].find(isInSight);
      if (stretch) return this.#placeOf(stretch, firstPiece)[0];
    }
    return 0;
  }

  // A word counts if a letter of it is selected.
  #selected() {
    const selection = this.framed.window.getSelection();
    const ranges = Array.from({ length: selection.rangeCount }, (_, at) => selection.getRangeAt(at));
    return joined(ranges.filter((range) => !range.collapsed).flatMap((range) => this.#placesIn(range)));
  }

  #placesIn(range) {
    const isSelected = (stretch) => {
      if (!range.intersectsNode(stretch)) return false;
      const isAtAnEnd = stretch.contains(range.startContainer) || stretch.contains(range.endContainer);
      const part = stretch.ownerDocument.createRange();
      part.selectNodeContents(stretch);
      if (stretch.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
      if (stretch.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
      return (stretch.dataset.whole && !isAtAnEnd) || LETTER.test(part.toString());
    };
    const blocks = this.#blocks.filter(({ element }) => range.intersectsNode(element));
    return blocks.flatMap(({ element, firstPiece }) => [...element.querySelectorAll(STRETCH)].filter(isSelected).map((stretch) => this.#placeOf(stretch, firstPiece)));
  }

  // Beside a row of a formula is as good as on it.
  #stretchAt({ target, clientY }) {
    const distance = (row) => Math.abs((row.getBoundingClientRect().top + row.getBoundingClientRect().bottom) / 2 - clientY);
    const rows = [...(target.closest?.(".formula")?.querySelectorAll(STRETCH) ?? [])];
    return target.closest?.(STRETCH) ?? rows.sort((a, b) => distance(a) - distance(b))[0];
  }

  #release(event) {
    const pressed = this.#pressed;
    this.#pressed = null;
    if (!pressed || pressed.target === event.view.document.documentElement) return; // as on the scroll bar
    const [from, to] = [this.#stretchAt(pressed), this.#stretchAt(event)];
    const how = { adds: event.ctrlKey || event.metaKey || event.altKey, widens: event.shiftKey };
    const isClick = Math.hypot(event.pageX - pressed.pageX, event.pageY - pressed.pageY) <= CLICK && (event.detail < 2 || event.shiftKey);
    let places = this.#selected();
    if (isClick) places = to ? [this.#placeOf(to)] : [];
    else if (from?.dataset.whole || to?.dataset.whole) {
      // A typeset formula holds no text, so a browser's selection does not say where in it a drag began or ended.
      const ends = [from, to].filter(Boolean).map((stretch) => this.#placeOf(stretch));
      places = this.between(from && to ? ends : [...ends, ...places]);
    }
    event.view.getSelection().removeAllRanges();
    this.onSelect(places, { ...how, isClick, card: event.target.closest?.("[data-card]")?.dataset.card });
  }

  // All from the first of these places to the last.
  between(places) {
    const ends = joined(places);
    const [[start, first], [stop, , end]] = [ends[0], ends.at(-1)];
    const all = Array.from({ length: stop - start + 1 }, (_, at) => [start + at, at ? 0 : first, start + at === stop ? end : this.note.lengths[start + at]]);
    return all.filter(([, from, to]) => from < to);
  }
}
