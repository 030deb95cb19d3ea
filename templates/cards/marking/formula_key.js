// Unpacks what a typed formula is marked against. drills/typed_formulas/key.py explains its fields.
function unpackedKey(stored) {
  const list = (field) => stored[field] || [];
  const nameAt = (place) => stored.symbols[place][0];
  const unpacked = (packed) => {
    if (Array.isArray(packed)) return term(packed[0], packed.slice(1).map(unpacked));
    return typeof packed === "number" ? term("symbol", [], nameAt(packed)) : term(/^[a-z]/.test(packed) ? "name" : "number", [], packed);
  };
  // Among matrices, I may be used though the answer has none.
  const addsI = list("shapes").some(([, ...shape]) => !shape.includes(1)) && !stored.symbols.some(([name]) => name === "I");
  const shapesOf = (packed) => new Map([...packed.map(([place, ...shape]) => [nameAt(place), shape]), ...(addsI && packed.length ? [["I", [1, 1]]] : [])]);
  const symbols = stored.symbols.map(([name, ...spellings], place) => ({ name, spellings, isAFunction: list("functions").includes(place) }));
  if (addsI) symbols.push({ name: "I", spellings: ["I"], isAFunction: false });
  const shapes = shapesOf(list("shapes"));
  return {
    vocabulary: { symbols, hasArrays: shapes.size > 0, usualRange: list("range").map(unpacked) },
    setting: { shapes, counts: list("counts").map(nameAt), isEntrywise: Boolean(stored.is_entrywise) },
    listed: list("listed").map(nameAt),
    answers: stored.answers.map((packed, at) => ({ node: unpacked(packed), isFirm: list("firm").includes(at) })),
    check: stored.check,
    left: { spellings: list("left"), node: "left_term" in stored && unpacked(stored.left_term), isNeeded: Boolean(stored.needs_left) },
    shown: list("shown").map(unpacked),
    others: list("others").map(unpacked),
    definitions: list("definitions").map(([place, parameters, body, isSure]) => ({ name: nameAt(place), parameters: parameters.map(nameAt), body: unpacked(body), isSure })),
    otherShapes: list("other_shapes").map(shapesOf),
    symmetric: list("symmetric").map(nameAt),
    laws: list("laws"),
  };
}

// Whether this script gives the answer the value that the build has proved. If not, the card has no box.
function agreesWithTheBuild({ answers, setting, check: [place, size] }) {
  return Math.abs(Math.hypot(...cellsOf(new HiddenPoint(setting, place).value(answers[0].node))) - size) <= 1e-5 * size;
}
