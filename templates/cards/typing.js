// What a drill and a formula's card share: a box, the keys that work in it, and the word to the add-on.
const hasBridge = typeof pycmd === "function";
// On a phone a box with the focus would bring up the keyboard, over the question. A laptop may have a touch screen too,
// so the desktop app is known first by the class that it gives its page.
const looksLikePhone = document.querySelector(".mobile") || matchMedia("(pointer: coarse)").matches;
const takesFocus = hasBridge && (document.body.matches(".isWin, .isMac, .isLin") || !looksLikePhone);
const MOST_READINGS_SHOWN = 3;

function storageWorks() {
  try {
    sessionStorage.setItem("drillbook", "1");
    return sessionStorage.getItem("drillbook") === "1";
  } catch (blocked) {
    return false;
  }
}

function textBox(label, text) {
  // A phone app takes a tap on anything that is not "tappable" for a gesture.
  const input = Object.assign(element("input", "tappable"), { value: text });
  const attributes = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false", maxlength: 200, dir: "ltr" };
  Object.entries(attributes).forEach(([name, value]) => input.setAttribute(name, value));
  input.setAttribute("aria-label", label);
  return input;
}

function flip() {
  if (hasBridge) pycmd("ans");
  else if (typeof showAnswer === "function") showAnswer();
}

function onKey(event, entry, boxes, giveHint) {
  event.stopPropagation(); // or the client takes the digits for its answer buttons
  if (event.type !== "keydown" || event.isComposing) return;
  const isUntouched = boxes.every((input) => !input.value);
  if (event.key === "Enter" || (event.key === " " && isUntouched)) {
    event.preventDefault();
    // The first Enter on an unreadable answer points at it, while it can still be mended.
    const mustWarn = entry.querySelector(".unclear") && !entry.classList.contains("warned");
    if (mustWarn) entry.classList.add("warned");
    else if (!event.repeat) flip();
  } else if (event.key === "?") {
    event.preventDefault();
    if (!event.repeat) giveHint();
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

function listenToKeys(entry, boxes, giveHint) {
  for (const type of ["keydown", "keyup", "keypress"]) entry.addEventListener(type, (event) => onKey(event, entry, boxes, giveHint));
  entry.onclick = (event) => event.stopPropagation();
}

// The add-on hears of the mark while it is typed, so that it has chosen the button before any key can press one.
function addOnTeller() {
  let told = null;
  return (verdict, mistakes) => {
    const news = JSON.stringify([verdict, mistakes]);
    if (hasBridge && news !== told) pycmd("drillbook:marked:" + (told = news));
  };
}
