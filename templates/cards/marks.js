// The marks on a drill's back.
const VERDICTS = { right: "✓ Right", close: "≈ Close, but rounded too far", wrong: "✗ Wrong", unreadable: "? Not understood", blank: "Left empty" };

function markRow(part, texts, result, afterAHint) {
  const row = element("div", "part mark " + result.status);
  const shown = result.terms.length ? typesetPart(part, result.terms, result.boxes) : grid(part, texts.map(asTyped));
  const count = result.boxes.filter((status) => status === "right").length;
  const partly = result.status === "wrong" && count ? `, with ${count} of ${result.boxes.length} entries right` : "";
  const hinted = result.status === "right" && afterAHint ? ", after a hint" : "";
  row.append(element("span", "label", part.label), shown);
  if (part.unit && result.terms.length) row.append(span("unit", part.unit));
  row.append(span("verdict", VERDICTS[result.status] + partly + hinted));
  if (result.message) row.append(element("div", "diagnosis", result.message));
  if (result.remark) row.append(span("remark", result.remark));
  return row;
}

function showMarks(key, state) {
  const results = mark(key, state.typed);
  if (overall(key, results) === "blank") return;
  results.forEach((result, at) => {
    const part = key.parts[at];
    const isRightlyEmpty = result.status === "right" && !result.terms.length;
    if (!isRightlyEmpty) card.querySelector(".marks").append(markRow(part, state.typed[part.name] || [], result, state.hints));
  });
}
