// The boxes on a drill's front, and its hints.

// It leaves the focus in the box. With the focus on anything else, keys would go to Anki's shortcuts.
function button(className, text, onClick) {
  const made = Object.assign(element("button", className + " tappable", text), { type: "button", tabIndex: -1 });
  made.addEventListener("mousedown", (event) => event.preventDefault());
  made.addEventListener("click", onClick);
  return made;
}

// What stands under the boxes. It depends on what was typed, and never on whether that is right.
function readingShown(part, texts) {
  const answer = new PartAnswer(part, texts, []);
  if (answer.unclear) return [span("unclear", answer.unclear)];
  const isAsTyped = ({ terms }) => terms.every((node, at) => written(node) === texts[at].trim());
  if (answer.isEmpty || (answer.readings.length === 1 && isAsTyped(answer.readings[0]))) return [];
  const readings = answer.checkedReadings.length ? answer.checkedReadings : answer.readings;
  const shown = readings.slice(0, MOST_READINGS_SHOWN).flatMap(({ terms }, at) => [span("", at ? "or" : "Read as"), typesetPart(part, terms)]);
  return readings[0].unchecked ? [...shown, span("", `without “${readings[0].unchecked}”`)] : shown;
}

// Of a plain number or word, which needs no second look.
const written = ({ kind, operands, text }) => (kind === "negative" ? "-" + written(operands[0]) : operands.length ? "" : text);

function partRow(part, texts, changed) {
  const row = element("div", "part tappable");
  const boxes = texts.map((text, index) => textBox(part.name + " " + (index + 1), text));
  const reading = element("div", "reading tappable");
  const show = () => {
    boxes.forEach((input) => input.style.setProperty("--length", input.value.length));
    reading.replaceChildren(...readingShown(part, texts));
  };
  const record = () => {
    boxes.forEach((input, index) => (texts[index] = input.value));
    show();
    changed();
  };
  const choice = (answer) => button("choice", answer, () => record((boxes[0].value = answer)));
  row.dataset.name = part.name;
  row.classList.toggle("expression", part.rule === "expression");
  row.append(element("span", "label tappable", part.label), grid(part, boxes));
  if (part.unit) row.append(span("unit", part.unit));
  if (part.rule === "verdict") row.append(choice("yes"), choice("no"));
  row.append(reading);
  row.addEventListener("input", record);
  show();
  return row;
}

// Each hint is the next step of the working. The last step gives the answer, so it is left for the back.
function hintGiver(entry, solution, state, changed) {
  const steps = Array.from(solution.querySelectorAll(".working > li")).slice(0, -1);
  const shown = element("ol", "side working hints");
  const give = () => {
    if (state.hints >= steps.length) return;
    state.hints++;
    show();
    changed();
    const step = shown.lastChild;
    const typesetting = window.MathJax && MathJax.typesetPromise && MathJax.typesetPromise([step]);
    Promise.resolve(typesetting).then(() => step.scrollIntoView({ block: "nearest" }));
  };
  const asking = button("ask-hint", "", give);
  const show = () => {
    shown.append(...steps.slice(shown.children.length, state.hints).map((step) => step.cloneNode(true)));
    asking.textContent = (state.hints ? "Another hint" : "Hint") + (looksLikePhone && !takesFocus ? "" : " (press ?)");
    asking.hidden = state.hints >= steps.length;
  };
  entry.append(shown, asking);
  show();
  return give;
}

// A click beside the boxes would hand the keys to Anki's shortcuts. Escape still does.
function keepFocus(entry, boxes) {
  let last = boxes[0];
  entry.addEventListener("focusin", (event) => (last = event.target));
  const refocus = () => {
    if (!entry.isConnected) document.removeEventListener("click", refocus, true);
    else if (!String(getSelection())) last.focus({ preventScroll: true });
  };
  document.addEventListener("click", refocus, true);
  last.focus({ preventScroll: true });
}

function markTeller(key, state) {
  const tell = addOnTeller();
  return () => {
    const results = mark(key, state.typed);
    const status = overall(key, results);
    const verdict = status === "right" && state.hints ? "hinted" : status;
    tell(verdict, results.map((result) => result.message).filter(Boolean));
  };
}

function showBoxes(key, state, solution) {
  const entry = card.querySelector(".entry");
  const tell = markTeller(key, state);
  const changed = () => {
    state.isUnfinished = true;
    entry.classList.remove("warned");
    save();
    tell();
  };
  for (const part of key.parts) {
    const kept = state.typed[part.name] || [];
    state.typed[part.name] = Array.from({ length: part.rows * part.columns }, (_, index) => kept[index] || "");
    entry.append(partRow(part, state.typed[part.name], changed));
  }
  if (key.hint) entry.append(span("hint", key.hint));
  const giveHint = hintGiver(entry, solution, state, changed);
  const boxes = Array.from(entry.querySelectorAll("input"));
  listenToKeys(entry, boxes, giveHint);
  if (state.isUnfinished) tell();
  if (takesFocus && boxes.length) keepFocus(entry, boxes);
}
