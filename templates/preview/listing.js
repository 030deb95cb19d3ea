// What the filters leave, note by note, as a list of items that can be cut into pages.
import { groupBy } from "/elements.js";
import { matches, termsOf } from "/search.js";
import { isOpen, view } from "/view.js";

// An item has a `source`, a `deck`, and one of `waiting`, `unplaced`, `findings`, `decided`, `card` and `passed`.
export function matching(index, choices) {
  const terms = termsOf(view.search);
  const fits = (item) => isOpen(item) && matches(terms, item.words);
  const isWanted = (item) => fits(item) && (!view.kind || item.kind === view.kind) && (!view.flagged || item.findings?.length);
  const shows = (...states) => !view.show || states.includes(view.show);
  const all = index.cards.filter((card) => isWanted(card) && shows(choices.stateOf(card), choices.listedAs(card)));
  const cards = all.filter((card) => choices.listedAs(card) !== "skipped");
  const unmade = shows("skipped") ? index.passedOver.filter(isWanted) : [];
  const passed = [...all.filter((card) => choices.listedAs(card) === "skipped"), ...unmade].sort((a, b) => a.line - b.line);
  // A finding whose card the filters hide still stands with its note.
  const listed = new Set(cards);
  const withFindings = index.cards.filter((card) => card.findings.length && fits(card));
  const withKeys = (some) => some.flatMap(({ findings, source, deck }) => findings.map((found) => [source + JSON.stringify(found), { ...found, source, deck }]));
  const ofHidden = new Map(withKeys(withFindings));
  for (const [key] of withKeys(withFindings.filter((card) => listed.has(card)))) ofHidden.delete(key);
  const findings = ["unplaced", "waiting"].includes(view.show) ? [] : [...index.findings.filter(fits), ...ofHidden.values()].sort((a, b) => a.line - b.line || a.column - b.column);
  const unplaced = view.show === "waiting" ? [] : index.unplaced.filter(fits);
  const waitingOf = groupBy(view.show === "unplaced" ? [] : index.waiting.filter(fits), "source");
  const [unplacedOf, findingsOf, cardsOf, passedOf] = [unplaced, findings, cards, passed].map((items) => groupBy(items, "source"));
  const decidedOf = groupBy(view.show || view.kind ? [] : index.decided.filter(fits), "source");
  const together = (name, group) => (group ? [{ source: group[0].source, deck: group[0].deck, [name]: group }] : []);
  const notes = new Set(index.notes);
  const notesGone = [...waitingOf.keys(), ...unplacedOf.keys()].filter((source) => !notes.has(source));
  const items = [...new Set([...notesGone, ...notes, ...findingsOf.keys(), ...decidedOf.keys()])].flatMap((source) => [
    ...together("waiting", waitingOf.get(source)),
    ...together("unplaced", unplacedOf.get(source)),
    ...together("findings", findingsOf.get(source)),
    ...together("decided", decidedOf.get(source)),
    ...(cardsOf.get(source) ?? []).map((card) => ({ source, deck: card.deck, card })),
    ...together("passed", passedOf.get(source)),
  ]);
  const withoutCards = shows("skipped") && !view.kind && !view.flagged ? index.withoutCards.filter(fits) : [];
  return { items, cards, cardsOf, withoutCards };
}
