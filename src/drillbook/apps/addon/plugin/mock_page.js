// Sends the orders and the ticks of the mock exams' page to the add-on.
(() => {
  const page = document.getElementById("mock");
  const tickedOn = (paper) => [...paper.querySelectorAll(":checked")].map((box) => Number(box.value));
  const allowReview = (paper) => (paper.querySelector("[data-do=review]").disabled = !tickedOn(paper).length);

  page.addEventListener("submit", (event) => {
    event.preventDefault();
    const { subject, minutes } = event.target.elements;
    pycmd(JSON.stringify({ do: "write", subject: Number(subject.value), minutes: Number(minutes.value) }));
  });

  page.addEventListener("input", (event) => {
    event.stopPropagation(); // page.js takes every tick for one of its own
    const paper = event.target.closest("[data-paper]");
    if (paper) allowReview(paper);
  });

  page.addEventListener("click", ({ target }) => {
    const paper = target.closest("[data-paper]");
    if (target.dataset.do) pycmd(JSON.stringify({ do: target.dataset.do, paper: paper.dataset.paper, wrong: tickedOn(paper) }));
  });

  window.mistakesSaved = (id, outcome) => {
    const paper = [...page.querySelectorAll("[data-paper]")].find((each) => each.dataset.paper === id);
    paper.querySelector(".outcome").textContent = outcome;
  };
})();
