// What the page tells the reader: what was just done, and what has gone wrong.
import { byId, plural } from "/elements.js";

const NAMED = 3;

export function say(text) {
  Object.assign(byId("said"), { textContent: text, title: text });
}

function naming(names) {
  const more = names.length > NAMED ? ` and ${plural(names.length - NAMED, "other card")}` : "";
  return `Your ${names.length === 1 ? "choice" : "choices"} on ${names.slice(0, NAMED).join(", ")}${more}`;
}

// `state` is the server's, or null if it does not answer.
export function showFailures(state, saving) {
  const failed = saving.failed.map(({ name }) => name);
  const sentences = [];
  if (failed.length) sentences.push(`${naming(failed)} could not be saved.`, state && saving.failure, "This page keeps trying for as long as it is open.");
  if (saving.lost.length) sentences.push(`${naming(saving.lost)} could not be saved, because the note has changed. Please choose again.`);
  if (!state) sentences.push(`The preview has stopped. To go on in this page, start it again with --port ${location.port}.`);
  if (state?.failure) sentences.push(state.failure !== saving.failure && state.failure, "Until that is mended, the cards are shown as they last were.");
  const text = sentences.filter(Boolean).join(" ");
  // A screen reader reads an alert out whenever it is written.
  if (byId("reasons").textContent !== text) byId("reasons").textContent = text;
  byId("failure").hidden = !text;
  byId("discard").hidden = !failed.length && !saving.lost.length;
  byId("discard").textContent = failed.length ? "Give up" : "Close";
}
