// One card, shown as Anki's reviewer shows it: the HTML, then its scripts, then MathJax.
let mathJaxLoaded = null;
let queue = Promise.resolve();

function loadMathJax() {
  mathJaxLoaded ??= new Promise((onload) => {
    document.head.append(Object.assign(document.createElement("script"), { src: "/mathjax/tex-chtml-full.js", onload }));
  }).then(() => MathJax.startup.promise);
  return mathJaxLoaded;
}

async function show(html, css, keepsNumbers) {
  const stage = document.getElementById("qa");
  const hasMaths = /\\[([]/.test(html);
  if (hasMaths) await loadMathJax();
  document.getElementById("look").textContent = css;
  window.drillbookRetries = keepsNumbers;
  stage.innerHTML = html;
  for (const script of stage.querySelectorAll("script")) {
    script.replaceWith(Object.assign(document.createElement("script"), { textContent: script.textContent }));
  }
  if (hasMaths) {
    MathJax.typesetClear();
    await MathJax.typesetPromise([stage]);
  }
}

window.showSide = (...side) => (queue = queue.catch(console.error).then(() => show(...side)));

// Not while the mouse is down: a button that moved away under it would lose the click.
function fitHeight() {
  if (parent.document.body.matches(":active")) setTimeout(fitHeight, 50);
  else frameElement.style.height = document.body.offsetHeight + "px";
}
if (!document.documentElement.matches(".scrolls")) new ResizeObserver(fitHeight).observe(document.body);
