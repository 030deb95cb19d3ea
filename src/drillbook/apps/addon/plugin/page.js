// Sends the page's links and buttons to the add-on, and runs the filter and the ticks of the weak spots.
const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));
const ticked = () => all("tbody input:checked").map((box) => box.value);

document.addEventListener("click", (event) => {
  const target = event.target.closest("a[href], [data-action]");
  if (!target) return;
  event.preventDefault();
  pycmd(target.href || [target.dataset.action, ...(target.id === "chosen" ? ticked() : [])].join(" "));
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "filter") {
    all("tbody tr").forEach((row) => (row.hidden = !row.dataset.title.includes(target.value.toLowerCase())));
  } else if (target.classList.contains("all")) {
    all("tbody tr:not([hidden]) input", target.closest("table")).forEach((box) => (box.checked = target.checked));
  }
  document.getElementById("chosen").disabled = !ticked().length;
});

if (window.MathJax) MathJax.startup.promise.then(() => MathJax.typesetPromise(all(".mistake")));
