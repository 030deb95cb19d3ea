// The box on a formula's front, and its mark on the back. The box never takes the focus unasked, so Anki's keys work.
const FORMULA_VERDICTS = { right: "✓ Right", wrong: "✗ Wrong", unsure: "? Cannot tell", retyped: "Not an answer", unreadable: "? Not understood" };
const key = unpackedKey(JSON.parse(stored.dataset.key));
if (!storageWorks() || !agreesWithTheBuild(key)) return;
// Some clients reload the page between the sides. One slot serves every card, so nothing typed outlives the next.
const SLOT = "drillbook:formula";
const card = stored.closest(".db");
const cardId = drawn(stored.dataset.key);
const last = JSON.parse(sessionStorage.getItem(SLOT));
const kept = last && last.cardId === cardId ? last : { typed: "", isUnfinished: false };
const keep = (typed, isUnfinished) => sessionStorage.setItem(SLOT, JSON.stringify({ cardId, typed, isUnfinished }));

function typesetSides(sides, which) {
  const shown = sides.map((side) => (side.readings.length ? typeset(which(side)) : asTyped(side.text)));
  return span("typed", ...shown.flatMap((each, at) => (at ? [" = ", each] : [each])));
}

// What stands under the box. It depends on what was typed, and never on whether that is right.
function formulaShown(typed) {
  const sides = typed.trim() ? sidesTyped(key, typed) : [];
  if (whatIsUnclear(key, sides)) return [span("unclear", whatIsUnclear(key, sides))];
  const count = Math.min(MOST_READINGS_SHOWN, Math.max(0, ...sides.map((side) => side.readings.length || 1)));
  return Array.from({ length: count }, (_, at) => [span("", at ? "or" : "Read as"), typesetSides(sides, (side) => side.readings[at] || side.readings[0])]).flat();
}

function withNamesTypeset(message) {
  return message.split(/(\S+?[_^][{]\S*[}])/).map((piece, at) => (at % 2 ? span("typed", typeset(term("symbol", [], piece))) : piece));
}

function markShown(typed) {
  const { status, message, sides } = markFormula(key, typed);
  const row = element("div", "part mark formula-mark " + status);
  row.append(status === "unreadable" ? asTyped(typed) : typesetSides(sides, (side) => side.reading || side.readings[0]), span("verdict", FORMULA_VERDICTS[status]));
  if (message) row.append(span("diagnosis", ...withNamesTypeset(message)));
  if (status === "unsure") row.append(span("remark", "Compare it with the answer yourself."));
  return row;
}

const entry = element("div", "entry formula-box tappable");
// The preview says whether it flips back. Anki draws a front again after an edit, while an answer is being typed.
const goesOn = kept.isUnfinished || window.drillbookRetries;
const input = textBox("The formula", goesOn ? kept.typed : "");
const reading = element("div", "reading tappable");
const symbols = span("hint", "Symbols: ", ...key.listed.flatMap((name, at) => [at ? ", " : "", span("typed", typeset(term("symbol", [], name)))]));
Object.assign(input, { maxLength: LONGEST_FORMULA, placeholder: takesFocus ? "Press Tab to type it (optional)" : "Type it (optional)" });
entry.append(input, reading, key.listed.length ? symbols : "");
card.append(entry);

const tell = addOnTeller();
function changed() {
  entry.classList.remove("warned");
  reading.replaceChildren(...formulaShown(input.value));
  keep(input.value, true);
  if (hasBridge) tell(markFormula(key, input.value).status, []);
}
if (input.value) changed();
input.addEventListener("input", changed);
listenToKeys(entry, [input], () => {});

function onTab(event) {
  if (!entry.isConnected) return document.removeEventListener("keydown", onTab);
  if (event.key !== "Tab" || event.shiftKey || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  input.focus();
}
if (hasBridge) document.addEventListener("keydown", onTab);

entry.showMark = () => {
  entry.remove();
  keep(input.value, false);
  if (input.value.trim()) document.getElementById("answer").after(markShown(input.value));
};
