// What the reader is looking at. It is kept in the address, so a reload returns to it, and Back to the one before.
export const EVERYTHING = { deck: "", source: null, page: 0, search: "", show: "", kind: "", flagged: false };
const DEFAULTS = { ...EVERYTHING, note: true, answers: false, phone: false, night: matchMedia("(prefers-color-scheme: dark)").matches };

function inTheAddress() {
  const values = { ...DEFAULTS };
  for (const [name, text] of new URLSearchParams(location.hash.slice(1))) {
    const type = typeof DEFAULTS[name];
    if (name in DEFAULTS) values[name] = type === "boolean" ? text === "true" : type === "number" ? Math.max(0, parseInt(text) || 0) : text;
  }
  return values;
}

export const view = inTheAddress();

// Back changes what is listed, and leaves alone how it looks.
export function placeInTheAddress() {
  return Object.fromEntries(Object.entries(inTheAddress()).filter(([name]) => name in EVERYTHING));
}

export function remember(isNewPlace = false) {
  const hash = String(new URLSearchParams(Object.entries(view).filter(([name, value]) => value !== DEFAULTS[name])));
  if (hash !== location.hash.slice(1)) history[isNewPlace ? "pushState" : "replaceState"](null, "", "#" + hash);
}

const inDeck = (deck, top) => !top || deck === top || deck.startsWith(top + "::");
export const isOpen = ({ deck, source }) => inDeck(deck, view.deck) && (view.source === null || source === view.source);
export const itemsOf = (index) => [...index.cards, ...index.findings, ...index.decided, ...index.passedOver, ...index.unplaced, ...index.waiting];

// The last index in which the open note or folder had cards. A rename may arrive as a deletion and, later, a new note.
let lastSeen = null;

// After the open note or folder is renamed, its cards show where it went. After it is deleted, the view stays.
export function followRenames(before, now) {
  // A built-in drill moves to whichever note teaches it, so it shows nothing.
  const ownCards = (index) => index.cards.filter((card) => !card.builtIn);
  if (ownCards(before).some(isOpen)) lastSeen = before;
  if (!lastSeen || ownCards(now).some(isOpen)) return;
  const known = new Set(ownCards(lastSeen).map((card) => `${card.deck}\n${card.source}`));
  const moved = new Map(ownCards(now).filter((card) => !known.has(`${card.deck}\n${card.source}`)).map((card) => [card.sides, card]));
  const was = ownCards(lastSeen).find((card) => isOpen(card) && moved.has(card.sides));
  if (!was) return;
  const { deck, source } = moved.get(was.sides);
  const below = was.deck.split("::").length - (view.deck || was.deck).split("::").length;
  const top = deck.split("::").slice(0, Math.max(1, deck.split("::").length - below)).join("::");
  Object.assign(view, { deck: top === now.root ? "" : top, source: view.source === null ? null : source });
}
