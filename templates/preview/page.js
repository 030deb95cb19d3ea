// The list of cards: filtered, cut into pages, and kept in step with the notes.
import { element, findingElement, setChildren } from "/elements.js";
import { Tile } from "/tile.js";

const PAGE_SIZE = 36;
const POLL_MILLISECONDS = 200;
const byId = (id) => document.getElementById(id);
const view = { deck: "", source: null, page: 0, answers: false, night: false };
let index = { cards: [], findings: [] };
let tiles = new Map();
let version = null;

const inDeck = (deck, top) => !top || deck === top || deck.startsWith(top + "::");
const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) groups.has(item[key]) ? groups.get(item[key]).push(item) : groups.set(item[key], [item]);
  return groups;
}

function matching() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const [kind, flagged] = [byId("kind").value, byId("flagged").checked];
  const fits = (item) => (view.source === null || item.source === view.source) && words.every((word) => item.words.includes(word));
  const cards = index.cards.filter((card) => inDeck(card.deck, view.deck) && (!kind || card.kind === kind) && (!flagged || card.findings.length) && fits(card));
  // A finding with no card of its own, such as that of a withheld one, stands with its note.
  const sources = new Set(index.cards.filter((card) => inDeck(card.deck, view.deck)).map((card) => card.source));
  const findings = index.findings.filter((found) => !kind && (!view.deck || sources.has(found.source)) && fits(found));
  const [cardsOf, findingsOf] = [groupBy(cards, "source"), groupBy(findings, "source")];
  const notes = new Set([...cardsOf.keys(), ...findingsOf.keys()]);
  const items = [...notes].flatMap((source) => [
    ...(findingsOf.has(source) ? [{ source, loose: findingsOf.get(source) }] : []),
    ...(cardsOf.get(source) ?? []),
  ]);
  return { items, count: cards.reduce((total, card) => total + card.ordinals.length, 0) };
}

function heading({ source, deck }) {
  const name = source ? element("a", { href: index.noteAddress + encodeURIComponent(source) }, source.replace(/\.(md|txt)$/, "")) : "Drills";
  return element("h2", {}, name, element("small", {}, deck ?? ""));
}

function drawCards() {
  const { items, count } = matching();
  const pages = Math.max(1, Math.ceil(items.length / PAGE_SIZE));
  view.page = Math.min(view.page, pages - 1);
  const shown = new Map();
  const children = [];
  items.slice(view.page * PAGE_SIZE, (view.page + 1) * PAGE_SIZE).forEach((item, place, page) => {
    if (item.source !== page[place - 1]?.source) children.push(heading(page.find((other) => other.source === item.source && other.deck) ?? item));
    if (item.loose) return children.push(element("div", { className: "loose" }, ...item.loose.map(findingElement)));
    const tile = tiles.get(item.id) ?? new Tile(view);
    tile.update(item);
    shown.set(item.id, tile);
    children.push(tile.element);
  });
  tiles.forEach((tile, id) => shown.has(id) || tile.close());
  tiles = shown;
  setChildren(byId("cards"), children.length ? children : [element("p", { className: "loose" }, "No cards here.")]);
  byId("count").textContent = plural(count, "card");
  byId("page").textContent = `Page ${view.page + 1} of ${pages}`;
  byId("previous").disabled = view.page === 0;
  byId("next").disabled = view.page === pages - 1;
}

function drawDecks() {
  const choice = (text, count, depth, deck, source) => {
    const onclick = () => change({ deck, source, page: 0 }) || drawDecks();
    const button = element("button", { onclick, className: source === null ? "deck" : "note" }, element("span", {}, text), element("small", {}, count));
    button.style.paddingInlineStart = 0.6 + 0.8 * depth + "em";
    if (view.deck === deck && view.source === source) button.setAttribute("aria-current", "true");
    return button;
  };
  const own = groupBy(index.cards, "deck");
  const totals = new Map();
  const size = (cards) => cards.reduce((total, card) => total + card.ordinals.length, 0);
  for (const [deck, cards] of own) {
    deck.split("::").forEach((_, depth, parts) => {
      const name = parts.slice(0, depth + 1).join("::");
      totals.set(name, (totals.get(name) ?? 0) + size(cards));
    });
  }
  const order = new Intl.Collator("en", { numeric: true });
  const decks = [...totals.keys()].sort((a, b) => order.compare(a.replaceAll("::", "\t"), b.replaceAll("::", "\t")));
  const buttons = decks.flatMap((deck) => {
    const parts = deck.split("::");
    const value = deck === index.root ? "" : deck;
    const notes = value === view.deck ? [...groupBy(own.get(deck) ?? [], "source")] : [];
    return [
      choice(parts.at(-1), totals.get(deck), parts.length - 1, value, null),
      ...notes.map(([source, cards]) => choice(source.split("/").pop().replace(/\.(md|txt)$/, "") || "Drills", size(cards), parts.length, value, source)),
    ];
  });
  byId("decks").replaceChildren(...buttons);
}

function change(values) {
  Object.assign(view, values);
  drawCards();
  scrollTo(0, 0);
}

function setNight() {
  view.night = byId("night").checked;
  document.documentElement.classList.toggle("night", view.night);
  tiles.forEach((tile) => tile.tint());
}

async function follow() {
  let failure;
  try {
    const state = await (await fetch("/api/state")).json();
    if (state.version !== version) {
      index = await (await fetch("/api/cards")).json();
      version = state.version;
      for (const card of index.cards) card.words = `${card.text} ${card.source} ${card.id}`.toLowerCase();
      for (const found of index.findings) found.words = `${found.message} ${found.source} ${found.code}`.toLowerCase();
      document.title = index.root + " · Drillbook";
      drawDecks();
      drawCards();
    }
    failure = state.failure;
  } catch (error) {
    failure = "The preview has stopped. Run drillbook preview again.";
  }
  Object.assign(byId("failure"), { textContent: failure, hidden: !failure });
  setTimeout(follow, POLL_MILLISECONDS);
}

for (const id of ["search", "kind", "flagged"]) byId(id).oninput = () => change({ page: 0 });
byId("previous").onclick = () => change({ page: view.page - 1 });
byId("next").onclick = () => change({ page: view.page + 1 });
byId("phone").oninput = ({ target }) => document.body.classList.toggle("phone", target.checked);
byId("answers").oninput = ({ target }) => {
  view.answers = target.checked;
  tiles.forEach((tile) => tile.turn(view.answers));
};
byId("night").checked = matchMedia("(prefers-color-scheme: dark)").matches;
byId("night").oninput = setNight;
setNight();
follow();
