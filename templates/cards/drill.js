// Shows one variant, the same on both sides. Some clients reload the page between them, so only storage carries over.
const card = Array.from(document.querySelectorAll(".db.drill")).pop();
const variants = card.querySelectorAll(".variants > template");
if (!variants.length) return;
const slot = "drillbook:" + card.dataset.id;

function variantOfTheDay() {
  const now = new Date();
  // The day turns at four in the morning, as Anki's does, so a review at midnight keeps its variant.
  return Math.floor((now.getTime() / 60000 - now.getTimezoneOffset() - 240) / 1440) % variants.length;
}

function anotherVariant(last) {
  if (!last || variants.length === 1) return Math.floor(Math.random() * variants.length);
  return (last.index + 1 + Math.floor(Math.random() * (variants.length - 1))) % variants.length;
}

const remembers = storageWorks();
const last = remembers ? JSON.parse(sessionStorage.getItem(slot)) : null;
const isFront = card.dataset.side === "front";
const begun = (index) => ({ index, typed: {}, hints: 0, isUnfinished: false });
let state = last && last.index < variants.length ? last : begun(variantOfTheDay());
const save = () => sessionStorage.setItem(slot, JSON.stringify(state));
if (remembers) {
  // The preview says whether it flips back. Anki draws a front again after an edit, while an answer is being typed.
  const goesOn = "drillbookRetries" in window ? window.drillbookRetries : state.isUnfinished;
  if (isFront && !goesOn) state = begun(anotherVariant(last));
  if (!isFront) state.isUnfinished = false;
  save();
}

const variant = variants[state.index];
const [question, solution] = variant.content.children;
card.dataset.variant = state.index;
card.querySelector(".question").innerHTML = question.innerHTML;
if (!isFront) card.querySelector(".solution").innerHTML = solution.innerHTML;
if (remembers && isFront) showBoxes(JSON.parse(variant.dataset.key), state, solution);
if (remembers && !isFront) showMarks(JSON.parse(variant.dataset.key), state);
