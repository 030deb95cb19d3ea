// Shows one variant, the same on both sides. Some clients reload the page between them, so only storage carries over.
const card = Array.from(document.querySelectorAll(".db.drill")).pop();
const variants = card.querySelectorAll(".variants > template");
if (!variants.length) return;
const slot = "drillbook:" + card.dataset.id;

function element(tag, className, html) {
  return Object.assign(document.createElement(tag), { className, innerHTML: html || "" });
}

function storageWorks() {
  try {
    sessionStorage.setItem("drillbook", "1");
    return sessionStorage.getItem("drillbook") === "1";
  } catch (blocked) {
    return false;
  }
}

function variantOfTheDay() {
  const now = new Date();
  // The day turns at four in the morning, as Anki's does, so a review at midnight keeps its variant.
  return Math.floor((now.getTime() / 60000 - now.getTimezoneOffset() - 240) / 1440) % variants.length;
}

function anotherVariant(last) {
  if (!last || variants.length === 1) return Math.floor(Math.random() * variants.length);
  return (last.index + 1 + Math.floor(Math.random() * (variants.length - 1))) % variants.length;
}

function grid(part, cells) {
  const boxes = element("div", cells.length > 1 ? "cells bracketed tappable" : "cells tappable");
  boxes.style.gridTemplateColumns = "repeat(" + part.columns + ", auto)";
  boxes.append(...cells);
  return boxes;
}

function hasTyped(typed) {
  return Object.values(typed).flat().some((text) => text.trim());
}

function showMarks(key, typed) {
  const verdicts = { right: "✓ Right", close: "≈ Close, but rounded", wrong: "✗ Wrong", unreadable: "? Not understood: fill every box, as in 2/3, 0.5 or sqrt(2)", blank: "Left empty" };
  if (!hasTyped(typed)) return;
  mark(key, typed).forEach((result, index) => {
    const part = key.parts[index];
    const texts = typed[part.name] || [];
    if (result.status === "right" && !texts.some((text) => text.trim())) return;
    const row = element("div", "part mark " + result.status);
    const cells = texts.map((text) => Object.assign(element("span", "typed"), { textContent: text }));
    row.append(element("span", "label", part.label), grid(part, cells), element("span", "verdict", verdicts[result.status]));
    if (result.message) row.append(element("div", "diagnosis", result.message));
    card.querySelector(".marks").append(row);
  });
}

const remembers = storageWorks();
const last = remembers ? JSON.parse(sessionStorage.getItem(slot)) : null;
const isFront = card.dataset.side === "front";
let state = last && last.index < variants.length ? last : { index: variantOfTheDay(), typed: {} };
if (isFront && remembers) {
  // The preview can ask for the same numbers again.
  state = { index: window.drillbookRetries ? state.index : anotherVariant(last), typed: {} };
  sessionStorage.setItem(slot, JSON.stringify(state));
}

const variant = variants[state.index];
const [question, solution] = variant.content.children;
card.dataset.variant = state.index;
card.querySelector(".question").innerHTML = question.innerHTML;
if (!isFront) card.querySelector(".solution").innerHTML = solution.innerHTML;
if (remembers && isFront) showBoxes(JSON.parse(variant.dataset.key), state);
if (remembers && !isFront) showMarks(JSON.parse(variant.dataset.key), state.typed);
