// Uncovers a derivation's lines one at a time, each after its hint.
const source = document.querySelector(".db template.to-uncover");
if (!source || document.querySelector(".db .uncovering")) return;
const KEYS = ["n", "N", "?"]; // Anki uses none of them, and "?" gives a drill's hints too
const looksLikePhone = document.querySelector(".mobile") || matchMedia("(pointer: coarse)").matches;
const hasKeys = document.body.matches(".isWin, .isMac, .isLin") || !looksLikePhone;

function made(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

// All lines are put in at once and only covered, so that MathJax sets them with the rest of the card.
const list = source.content.firstElementChild.cloneNode(true);
const lines = Array.from(list.children);
lines.forEach((line) => line.classList.add("covered"));
// A calculation's start comes with the first line, which would otherwise seem to go on from the goal above it.
const start = source.matches(".from-a-start") ? lines.shift() : null;
const covered = lines.flatMap((line) => Array.from(line.children));
covered.forEach((part) => part.classList.add("covered"));

// A phone app takes a tap on anything that is not "tappable" for a gesture.
const button = Object.assign(made("button", "uncover tappable"), { type: "button", tabIndex: -1 });
const progress = made("span", "progress");
const controls = made("div", "controls", button, progress);
const player = made("div", "uncovering", list, controls);
list.setAttribute("aria-live", "polite");

function label() {
  const [next] = covered;
  const done = lines.length - covered.filter((part) => part.matches(".what")).length;
  button.hidden = !next;
  if (next) button.textContent = (next.matches(".why") ? "Hint" : done ? "Next line" : "First line") + (hasKeys ? " (press N)" : "");
  progress.textContent = next ? done + " of " + lines.length : "That was the last line.";
}

function uncover() {
  const part = covered.shift();
  if (!part) return;
  [start, part, part.parentNode].forEach((each) => each && each.classList.remove("covered"));
  label();
  [controls, part].forEach((each) => each.scrollIntoView({ block: "nearest" }));
}

// The desktop app keeps one page for many cards, so the listener goes once its card has.
function onKey(event) {
  if (!player.isConnected) return document.removeEventListener("keydown", onKey);
  if (!KEYS.includes(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) uncover();
}

// With the focus on the button, Space would press it and not show the answer.
button.addEventListener("mousedown", (event) => event.preventDefault());
button.addEventListener("click", () => {
  window.focus(); // in the preview the card is a frame, which then gets the keys
  uncover();
});
document.addEventListener("keydown", onKey);
label();
source.after(player);
