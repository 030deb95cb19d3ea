// Shows how an answer was read. MathJax is late or absent in some apps, so this is plain HTML, and text stays text.
function span(className, ...children) {
  const made = element("span", className);
  made.append(...children);
  return made;
}

const GREEK_LETTERS = new Map(Object.entries(NOTATION.greek).map(([letter, name]) => [name, letter]));
// A fraction's bar and a mixed number hold together without brackets, unless a power follows.
const needsNoBrackets = (node) => node.kind === "()" && ["/", "mixed", "number"].includes(node.operands[0].kind);

function typeset(node) {
  const { kind, operands: [first, second], text } = node;
  const inside = (operand) => typeset(unbracketed(operand));
  const inBrackets = (operand) => span("", "(", inside(operand), ")");
  if (kind === "number") {
    const [digits, exponent] = text.split("e");
    return exponent ? span("", digits + " × 10", span("raised", exponent.replace("-", "−"))) : span("", digits);
  }
  if (kind === "name") {
    const [letter, index] = inOneSpelling(text).replace(/[()]/g, "").split("_");
    return span("", span("letter", GREEK_LETTERS.get(letter) || letter), index ? span("lowered", index) : "");
  }
  switch (kind) {
    case "+": case "-": return span("", typeset(first), kind === "+" ? " + " : " − ", typeset(second));
    case "*": return span("", typeset(first), text || /^[0-9]/.test(typeset(second).textContent) ? " × " : "\u2009", typeset(second));
    case "mixed": return span("", typeset(first), typeset(second));
    case "/": return span("fraction", inside(first), inside(second));
    case "^": return span("", first.kind === "()" ? inBrackets(first) : typeset(first), span("raised", inside(second)));
    case "negative": return span("", "−", typeset(first));
    case "%": case "°": case "!": return span("", typeset(first), kind);
    case "()": return needsNoBrackets(node) ? typeset(first) : inBrackets(first);
    case "binom": return span("", "C(", typeset(first), ", ", typeset(second), ")");
    case "abs": return span("", "|", typeset(first), "|");
    case "sqrt": case "cbrt": return span("root", kind === "sqrt" ? "√" : "∛", typeset(first));
    default: return span("", kind, second ? span("lowered", typeset(second)) : "", inBrackets(first));
  }
}

function grid(part, cells) {
  const boxes = element("div", cells.length > 1 ? "cells bracketed tappable" : "cells tappable");
  boxes.style.gridTemplateColumns = "repeat(" + part.columns + ", minmax(0, auto))";
  boxes.append(...cells);
  return boxes;
}

// `boxes` has the status of each entry, where they were marked one by one.
function typesetPart(part, terms, boxes = []) {
  const statusOf = (at) => (boxes.length > 1 ? boxes[at] : "");
  return grid(part, terms.map((node, at) => span("typed " + statusOf(at), part.rule === "verdict" ? node.text : typeset(node))));
}
