// The tree of decks, with the notes of the open one.
import { byId, element, groupBy, noteName, Parts, setChildren } from "/elements.js";
import { itemsOf, view } from "/view.js";

const order = new Intl.Collator("en", { numeric: true });
const entries = new Parts();

// Its findings, or itself if it is a finding, a choice whose card is not found, or a card that waits.
const troublesOf = (item) => item.findings ?? (item.code || item.verdict || "was" in item ? [item] : []);

function tally(items, choices) {
  const cards = items.filter((item) => item.ordinals);
  const inTheDeck = cards.filter((card) => choices.stateOf(card) === "deck");
  return {
    cards: inTheDeck.reduce((total, card) => total + card.ordinals.length, 0),
    suggested: cards.filter((card) => choices.stateOf(card) === "suggested").length,
    // Several cards may show one finding.
    problems: new Set(items.flatMap(troublesOf).map((trouble) => JSON.stringify(trouble))).size,
  };
}

class Entry {
  constructor(place, open) {
    this.place = place;
    [this.name, this.counts] = [element("span"), element("small")];
    this.element = element("button", { onclick: () => open(place), className: place.source === null ? "deck" : "note" }, this.name, this.counts);
  }

  update(text, depth, { cards, suggested, problems }) {
    const isCurrent = view.deck === this.place.deck && view.source === this.place.source;
    // A folder may have a thousand notes, of which a choice changes one.
    const content = [text, depth, cards, suggested, problems, isCurrent].join();
    if (content === this.content) return;
    this.content = content;
    this.name.textContent = text;
    this.counts.title = `${cards} in the deck, ${suggested} suggested, ${problems} to look into`;
    this.counts.replaceChildren(String(cards));
    if (suggested) this.counts.append(element("span", { className: "offered" }, ` +${suggested}`));
    if (problems) this.counts.append(element("span", { className: "troubled" }, ` !${problems}`));
    this.element.style.paddingInlineStart = 0.6 + 0.8 * depth + "em";
    this.element.ariaCurrent = isCurrent ? "true" : null;
  }
}

export function drawDecks(index, choices, open) {
  const choice = (text, items, depth, deck, source) =>
    entries.place(JSON.stringify([deck, source]), () => new Entry({ deck, source }, open), text, depth, tally(items, choices));
  const own = groupBy([...itemsOf(index), ...index.withoutCards], "deck");
  const below = new Map();
  for (const [deck, items] of own) {
    deck.split("::").forEach((_, depth, parts) => {
      const name = parts.slice(0, depth + 1).join("::");
      below.set(name, (below.get(name) ?? []).concat(items));
    });
  }
  const decks = [...below.keys()].sort((a, b) => order.compare(a.replaceAll("::", "\t"), b.replaceAll("::", "\t")));
  const buttons = decks.flatMap((deck) => {
    const parts = deck.split("::");
    const value = deck === index.root ? "" : deck;
    const notes = value === view.deck ? [...groupBy(own.get(deck) ?? [], "source")].sort(([a], [b]) => order.compare(a, b)) : [];
    return [
      choice(parts.at(-1), below.get(deck), parts.length - 1, value, null),
      ...notes.map(([source, items]) => choice(noteName(source).split("/").pop(), items, parts.length, value, source)),
    ];
  });
  entries.finish();
  setChildren(byId("decks"), buttons);
}
