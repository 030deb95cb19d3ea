// Fits formulas and tables to a narrow screen. One that is too wide shrinks a little, or else wraps, then shrinks as
// far as can be read. What is still too wide scrolls, and says so.
const stage = Array.from(document.querySelectorAll(".db")).pop().parentNode;
const SLIGHTLY = 0.85;
const SMALLEST = 0.5;

const isTooWide = (box) => box.scrollWidth > box.clientWidth + 1;

function roomInside(box) {
  const style = getComputedStyle(box);
  return box.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
}

function shrink(box, smallest) {
  // Paddings do not shrink with the type, so it may take several tries.
  for (let scale = 1; isTooWide(box) && scale > smallest; ) {
    scale = Math.max(smallest, scale * Math.min(0.98, box.clientWidth / box.scrollWidth));
    box.firstElementChild.style.fontSize = scale * 100 + "%";
  }
  return !isTooWide(box);
}

// A line may break after a wide space, or else before a relation, or else before a sum's sign.
function wrap(line) {
  const pieces = Array.from(line.children);
  const isGap = (piece) => piece.matches("mjx-mstyle, mjx-mspace") && piece.querySelector("mjx-mspace") && piece.offsetWidth > 8;
  const added = (parent, tag) => parent.appendChild(document.createElement(tag));
  let [clause, side, run] = [null, null, null];
  pieces.forEach((piece, index) => {
    if (!clause || (isGap(pieces[index - 1]) && !isGap(piece))) [clause, side] = [added(line, "mjx-clause"), null];
    if (!side || (piece.matches('mjx-mo[space="4"]') && side.offsetWidth > 60)) [side, run] = [added(clause, "mjx-clause"), null];
    if (!run || (piece.matches('mjx-mo[space="3"]') && run.offsetWidth > 60)) run = added(side, "mjx-run");
    run.appendChild(piece);
  });
  line.classList.add("wrapped");
  if (line.matches("mjx-mtd")) line.closest("mjx-mtable").style.minWidth = "";
}

// Equation numbers stand in a column of their own, beside rows of fixed height. Each moves to the end of its row,
// so that the row may wrap.
function moveNumbersIntoRows(table) {
  const column = table.querySelector(":scope > mjx-labels");
  if (!column) return;
  const rows = table.querySelectorAll(":scope > mjx-table > mjx-itable > *");
  column.querySelectorAll(":scope > mjx-itable > *").forEach((beside, index) => {
    rows[index].style.height = "";
    if (!beside.firstElementChild) return;
    const number = rows[index].lastElementChild.appendChild(document.createElement("mjx-number"));
    number.append(...beside.firstElementChild.children);
  });
  column.remove();
  for (const part of [table, table.firstElementChild]) part.removeAttribute("style");
}

function wrapLines(formula) {
  const math = formula.querySelector("mjx-math");
  if (!math || formula.querySelector(".wrapped")) return;
  const table = math.children.length === 1 && math.querySelector(":scope > mjx-mtable");
  if (!table) return wrap(math);
  table.querySelectorAll(":scope > mjx-table > mjx-itable > * > mjx-mtd").forEach(wrap);
  moveNumbersIntoRows(table);
}

function fit(box) {
  if (!box.firstElementChild) return;
  box.firstElementChild.style.fontSize = "";
  if (!shrink(box, SLIGHTLY)) {
    box.firstElementChild.style.fontSize = "";
    if (box.matches("mjx-container")) wrapLines(box);
    if (!shrink(box, SMALLEST)) box.firstElementChild.style.fontSize = SLIGHTLY * 100 + "%";
  }
  box.classList.toggle("scrolls", isTooWide(box));
}

function fitAll() {
  for (const formula of stage.querySelectorAll(".db mjx-container:not([display])")) {
    // It is measured as it was first set, since the window may have grown.
    formula.classList.remove("long", "scrolls");
    if (formula.firstElementChild) formula.firstElementChild.style.fontSize = "";
    const room = roomInside(formula.closest("p, li, div"));
    formula.classList.toggle("long", !formula.closest("table") && formula.offsetWidth > room);
  }
  stage.querySelectorAll(".db mjx-container[display], .db mjx-container.long").forEach(fit);
  stage.querySelectorAll(".db .scroll").forEach(fit);
}

// Each client runs MathJax in its own way and time, so we wait for what it adds. The desktop keeps one stage.
if (!stage.drillbookFits) {
  stage.drillbookFits = true;
  const addsNews = (change) => Array.from(change.addedNodes).some((node) => node.matches && node.matches("mjx-container, .db"));
  new MutationObserver((changes) => changes.some(addsNews) && fitAll()).observe(stage, { childList: true, subtree: true });
  window.addEventListener("resize", fitAll);
  stage.addEventListener("toggle", fitAll, true);
  window.addEventListener("DOMContentLoaded", fitAll);
  fitAll();
}
