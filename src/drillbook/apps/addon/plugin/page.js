// Sends the page's links and buttons to the add-on, and runs the choices on findings and the weak spots' filter and ticks.
const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));
const ticked = () => all("tbody input:checked").map((box) => box.value);

document.addEventListener("click", (event) => {
  const target = event.target.closest("a[href], [data-action]");
  if (!target) return;
  event.preventDefault();
  pycmd(target.href || [target.dataset.action, ...(target.id === "chosen" ? ticked() : [])].join(" "));
});

document.addEventListener("input", ({ target }) => {
  if (target.matches(".line textarea")) return showTyped(target.closest(".line"));
  if (target.id === "filter") {
    all("tbody tr").forEach((row) => (row.hidden = !row.dataset.title.includes(target.value.toLowerCase())));
  } else if (target.classList.contains("all")) {
    all("tbody tr:not([hidden]) input", target.closest("table")).forEach((box) => (box.checked = target.checked));
  }
  document.getElementById("chosen").disabled = !ticked().length;
});

let typesetting = window.MathJax?.startup.promise;
function typeset(elements) {
  typesetting = typesetting?.then(() => MathJax.typesetPromise(elements())).catch(console.error);
}

function showTyped(line) {
  const shown = line.querySelector(".typed");
  if (!shown) return; // a question is not TeX
  // MathJax would make a link of \href, and a link could run a script.
  const tex = () => line.querySelector("textarea").value.replace(/\\(href|mmlToken)/g, " ");
  typeset(() => ((shown.textContent = `\\[${tex()} \\]`), [shown]));
}

document.addEventListener("click", ({ target }) => {
  const line = target.closest(".line");
  if (target.matches(".line .opens")) {
    line.querySelector(".own").hidden = false;
    line.querySelector("textarea").focus();
    showTyped(line);
  } else if (target.dataset.verdict) {
    all("button", line).forEach((button) => (button.disabled = true));
    line.querySelector(".outcome").textContent = "Saving…";
    const [vault, tex] = [Number(line.dataset.vault), line.querySelector("textarea")?.value ?? ""];
    pycmd(JSON.stringify({ vault, id: line.dataset.id, verdict: target.dataset.verdict, tex }));
  }
});

function verdictSaved(vault, id, failure) {
  const line = all(".line").find(({ dataset }) => dataset.id === id && Number(dataset.vault) === vault);
  line.querySelector(".outcome").textContent = failure ? `Not saved. ${failure}` : "Saved. Your cards are updated when you close this window.";
  all("button", line).forEach((button) => (button.disabled = !failure));
}

// What is folded away is typeset when it is opened.
const unfolded = () => all(".mistake, .tex").filter((each) => !each.closest("details:not([open])"));
document.addEventListener("toggle", () => typeset(unfolded), true);
typeset(unfolded);
