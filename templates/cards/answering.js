// The boxes on a drill's front, and the keys that work in them.
const hasBridge = typeof pycmd === "function";
// On a phone a box with the focus would bring up the keyboard, over the question. A laptop may have a touch screen too,
// so the desktop app is known first by the class that it gives its page.
const looksLikePhone = document.querySelector(".mobile") || matchMedia("(pointer: coarse)").matches;
const takesFocus = hasBridge && (document.body.matches(".isWin, .isMac, .isLin") || !looksLikePhone);

function box(part, index, record) {
  // A phone app takes a tap on anything that is not "tappable" for a gesture.
  const input = element("input", "tappable");
  const attributes = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false", maxlength: 40 };
  Object.entries(attributes).forEach(([name, value]) => input.setAttribute(name, value));
  input.setAttribute("aria-label", part.name + " " + (index + 1));
  input.addEventListener("input", () => record(index, input.value));
  return input;
}

// It only fills the box. With the focus on anything but a box, keys would go to Anki's shortcuts.
function choice(answer, input) {
  const button = Object.assign(element("button", "choice tappable", answer), { type: "button", tabIndex: -1 });
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", () => {
    input.value = answer;
    input.dispatchEvent(new Event("input"));
  });
  return button;
}

function flip() {
  if (hasBridge) pycmd("ans");
  else if (typeof showAnswer === "function") showAnswer();
}

function onKey(event, boxes) {
  event.stopPropagation(); // or the client takes the digits for its answer buttons
  if (event.type !== "keydown" || event.isComposing) return;
  const isUntouched = boxes.every((input) => !input.value);
  if (event.key === "Enter" || (event.key === " " && isUntouched)) {
    event.preventDefault();
    if (!event.repeat) flip();
  } else if (event.key === "Tab" && hasBridge) {
    event.preventDefault();
    const next = boxes[(boxes.indexOf(event.target) + boxes.length + (event.shiftKey ? -1 : 1)) % boxes.length];
    next.focus();
    next.select();
  } else if (event.key === "Escape") {
    event.target.blur();
  } else if (event.key === "z" && (event.ctrlKey || event.metaKey) && isUntouched && hasBridge) {
    pycmd("drillbook:undo");
  }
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

// The add-on hears of the mark while it is typed, so that it has chosen the button before any key can press one.
function markTeller(key) {
  let told = "null";
  return (typed) => {
    const results = hasTyped(typed) ? mark(key, typed) : [];
    const verdict = ["right", "close"].find((best) => results.every(({ status }) => status === "right" || status === best));
    const news = JSON.stringify(results.length ? [verdict || "wrong", results.map((result) => result.message).filter(Boolean)] : null);
    if (hasBridge && news !== told) pycmd("drillbook:marked:" + (told = news));
  };
}

function showBoxes(key, state) {
  const entry = card.querySelector(".entry");
  const tell = markTeller(key);
  for (const part of key.parts) {
    const typed = (state.typed[part.name] = Array(part.rows * part.columns).fill(""));
    const record = (index, text) => {
      typed[index] = text;
      sessionStorage.setItem(slot, JSON.stringify(state));
      tell(state.typed);
    };
    const cells = typed.map((_, index) => box(part, index, record));
    const row = element("div", "part tappable");
    row.dataset.name = part.name;
    row.append(element("span", "label tappable", part.label), grid(part, cells));
    if (part.rule === "verdict") row.append(choice("yes", cells[0]), choice("no", cells[0]));
    row.classList.toggle("expression", part.rule === "expression");
    entry.append(row);
  }
  if (key.hint) entry.append(element("div", "hint", key.hint));
  const boxes = Array.from(entry.querySelectorAll("input"));
  ["keydown", "keyup", "keypress"].forEach((type) => entry.addEventListener(type, (event) => onKey(event, boxes)));
  entry.onclick = (event) => event.stopPropagation();
  if (takesFocus && boxes.length) keepFocus(entry, boxes);
}
