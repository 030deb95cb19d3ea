// With "Include the cards that wait", each button for practice sends another action.
document.getElementById("waiting")?.addEventListener("change", ({ target }) => {
  for (const button of document.querySelectorAll("[data-action^=practise]")) {
    button.dataset.action = button.dataset.action.replace(/^\S+/, target.checked ? "practise-waiting" : "practise");
    if ("needsWaiting" in button.dataset) button.disabled = !target.checked;
  }
});
