// The page: its controls, and keeping in step with the notes and the ledger.
import { AskPanel } from "/asking.js";
import { Choices } from "/choices.js";
import { drawDecks } from "/decks.js";
import { byId, onSingleClick, plural } from "/elements.js";
import { drafts } from "/findings.js";
import { List } from "/list.js";
import { NotePane } from "/note.js";
import { say, showFailures } from "/notices.js";
import { Questions } from "/questions.js";
import { folded } from "/search.js";
import { openVault } from "/storage.js";
import { EVERYTHING, followRenames, itemsOf, placeInTheAddress, remember, view } from "/view.js";

const POLL_MILLISECONDS = 200;
const CONTROLS = ["search", "show", "kind", "flagged", "note", "answers", "night", "phone"];
const choices = new Choices(draw, refresh);
const questions = (choices.questions = new Questions(choices, draw));
const list = new List(choices, {
  turnToPage: (page) => goTo({ page }),
  openNote,
  startCard,
  onSelect: (id) => notePane.followCard(id),
  selectOtherText: (card) => notePane.selectOtherText(card),
});
const notePane = new NotePane(choices, questions, { showCard, onKey: list.selection.onKey, undo: () => choices.undo(list.cards), open: openNote });
const askPanel = new AskPanel(choices.saving, () => refresh().then(draw));
let index = { cards: [], findings: [], decided: [], passedOver: [], unplaced: [], waiting: [], withoutCards: [], notes: [], problems: 0 };
let state = { version: null, run: {} }; // the server's
let isStopped = false;
let refreshing = Promise.resolve();

function draw() {
  notePane.update(index, `${state.token} ${state.plans}`);
  list.draw(index);
  askPanel.update(index, state.run);
  drawDecks(index, choices, (place) => goTo({ ...place, page: 0 }));
  byId("problems").textContent = plural(index.problems, "problem");
  byId("problems").classList.toggle("troubled", index.problems > 0);
  const lastStep = choices.undoable.at(-1);
  Object.assign(byId("undo"), { disabled: !lastStep, title: lastStep ? `You ${lastStep.summary}.` : "" });
  byId("unplaced").hidden = !index.unplaced.length || view.show === "unplaced";
  byId("unplaced-count").textContent = `Drillbook can no longer find the card for ${index.unplaced.length.toLocaleString("en")} of your choices.`;
  byId("waiting").hidden = !index.waiting.length || view.show === "waiting" || index.waiting.every((card) => list.parts.get(`waiting ${card.id}`));
  byId("waiting-count").textContent = `The text of ${plural(index.waiting.length, "quote card")} has changed or gone.`;
  showFailures(isStopped ? null : state, choices.saving);
  remember();
}

const framesOf = (part) => part.frames ?? [part.framed];
const valueProperty = (name) => (byId(name).type === "checkbox" ? "checked" : "value");

function showControls() {
  for (const name of CONTROLS) if (byId(name)[valueProperty(name)] !== view[name]) byId(name)[valueProperty(name)] = view[name];
  document.documentElement.classList.toggle("night", view.night);
  document.body.classList.toggle("phone", view.phone);
}

// `isNewPlace` says whether Back is to return to where the reader was.
function goTo(place, isNewPlace = true) {
  // Were the chosen cards to leave the list at a turn of the page, others would slip past unseen.
  const onlyTurnsThePage = view.page !== place.page && Object.keys(place).every((name) => name === "page" || view[name] === place[name]);
  if (!onlyTurnsThePage) {
    choices.releasePlaces();
    list.unfolded.clear();
  }
  Object.assign(view, place);
  remember(isNewPlace);
  showControls();
  list.selection.set(null);
  draw();
  scrollTo(0, 0);
}

function openNote(source) {
  const deck = [...itemsOf(index), ...index.withoutCards].find((item) => item.source === source)?.deck;
  view.note = true;
  if (source !== view.source && index.notes.includes(source)) return goTo({ ...EVERYTHING, deck: !deck || deck === index.root ? "" : deck, source });
  showControls();
  draw();
}

function startCard(source = view.source) {
  if (!source) return say("Open a note first, or mark one of its cards.");
  openNote(source);
  notePane.box.focus();
}

// The note stays where it is unless the reader asks for the card, since a narrow window has the two above each other.
function showCard(id, isAskedFor) {
  if (!isAskedFor && getComputedStyle(byId("note-pane")).position !== "sticky") return;
  if (isAskedFor && !list.cards.some((card) => card.id === id)) goTo({ ...EVERYTHING, deck: view.deck, source: view.source });
  if (list.cards.some((card) => card.id === id)) list.selection.goTo(id);
}

async function fetchIndex() {
  const fresh = await (await fetch("/api/cards")).json();
  for (const card of fresh.cards) card.words = folded(`${card.sides} ${card.about} ${card.source} ${card.id}`);
  for (const found of fresh.findings) found.words = folded(`${found.message} ${found.source} ${found.code}`);
  for (const item of [...fresh.passedOver, ...fresh.unplaced, ...fresh.withoutCards]) item.words = folded(`${item.text ?? ""} ${item.source}`);
  for (const line of fresh.decided) line.words = folded(`${line.written} ${line.correction} ${line.source}`);
  for (const card of fresh.waiting) card.words = folded(`${card.front} ${card.was} ${card.now} ${card.source} ${card.id}`);
  return fresh;
}

async function load() {
  let latest, fresh;
  try {
    latest = await (await fetch("/api/state")).json();
    fresh = latest.version === state.version ? index : await fetchIndex();
  } catch (error) {
    isStopped = true;
    return showFailures(null, choices.saving);
  }
  const wasStopped = isStopped;
  if (!wasStopped && JSON.stringify(latest) === JSON.stringify(state)) return;
  if (openVault(latest.vault)) [choices, questions, notePane].forEach((part) => part.restore());
  if (fresh !== index) followRenames(index, fresh);
  [state, index, isStopped] = [latest, fresh, false];
  choices.saving.token = state.token;
  choices.follow(index, state);
  document.title = index.root + " · Drillbook";
  draw();
  [...list.parts.all(), notePane].forEach((part) => framesOf(part).forEach((framed) => framed?.reloadIfBroken(wasStopped)));
}

// One at a time, so that an older reply never replaces a newer.
function refresh() {
  return (refreshing = refreshing.then(load).catch(reportError));
}

async function follow() {
  await refresh();
  if (!isStopped) [choices.saving, questions].forEach((part) => part.retry());
  setTimeout(follow, POLL_MILLISECONDS);
}

function changeLook(name, value) {
  view[name] = value;
  showControls();
  remember();
  if (name === "note") return draw();
  for (const part of [...list.parts.all(), notePane]) name === "answers" ? part.turn?.(value) : framesOf(part).forEach((framed) => framed?.tint());
}

for (const name of CONTROLS) {
  byId(name).oninput = () => {
    const value = byId(name)[valueProperty(name)];
    // A search is one place, however many letters it has.
    if (name in EVERYTHING) goTo({ [name]: value, page: 0 }, name !== "search" || !view.search);
    else changeLook(name, value);
  };
}
byId("previous").onclick = () => goTo({ page: view.page - 1 });
byId("next").onclick = () => goTo({ page: view.page + 1 });
byId("show-unplaced").onclick = () => goTo({ ...EVERYTHING, show: "unplaced" });
byId("show-waiting").onclick = () => goTo({ ...EVERYTHING, show: "waiting" });
byId("undo").onclick = onSingleClick(list.selection.undo);
byId("discard").onclick = onSingleClick(() => (choices.discardFailed(), draw()));
for (const name of ["header", "failure"]) {
  new ResizeObserver(([{ target }]) => document.documentElement.style.setProperty(`--${name}`, target.offsetHeight + "px")).observe(byId(name));
}
history.scrollRestoration = "manual";
addEventListener("popstate", () => goTo(placeInTheAddress(), false));
addEventListener("beforeunload", (event) => (choices.saving.waiting.size || drafts.size || questions.isUnsaved || notePane.box.value || index.cards.some(choices.draftOf)) && event.preventDefault());
showControls();
follow();
