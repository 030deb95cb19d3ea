// Shows how an answer was read. MathJax is late or absent in some apps, so this is plain HTML, and text stays text.
function element(tag, className, html) {
  return Object.assign(document.createElement(tag), { className, innerHTML: html || "" });
}

function span(className, ...children) {
  const made = element("span", className);
  made.append(...children);
  return made;
}

// With each backslash in an element of its own, MathJax finds no formula in it.
const asTyped = (text) => span("typed", ...text.split(/(\\)/).map((piece) => span("", piece)));

const GREEK_LETTERS = new Map(Object.entries(NOTATION.greek).map(([letter, name]) => [name, letter]));
// A fraction's bar and a mixed number hold together without brackets, unless a power follows.
const needsNoBrackets = (node) => node.kind === "()" && ["/", "mixed", "number"].includes(node.operands[0].kind);

function typeset(node) {
  const { kind, operands: [first, second], text } = node;
  const inside = (operand) => typeset(unbracketed(operand));
  const inBrackets = (operand) => span("", "(", inside(operand), ")");
  const asABase = (operand) => (["symbol", "()", "apply"].includes(operand.kind) && !needsNoBrackets(operand) ? typeset(operand) : inBrackets(operand));
  const listed = (operands) => span("", "(", ...operands.flatMap((operand, at) => [at ? ", " : "", typeset(operand)]), ")");
  if (kind === "number") {
    const [digits, exponent] = text.split("e");
    return exponent ? span("", digits + " × 10", span("raised", exponent.replace("-", "−"))) : span("", digits);
  }
  if (kind === "symbol") {
    const [, letter, lower, upper] = /^(.*?)(?:_[{](.*?)[}])?(?:\^[{](.*)[}])?$/.exec(text);
    return span("", span("letter", letter), lower ? span("lowered", lower) : "", upper ? span("raised", upper.replace("-", "−")) : "");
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
    case "norm": return span("", "‖", typeset(first), "‖");
    case "·": return span("", typeset(first), " · ", typeset(second));
    case "transpose": case "inv": return span("", asABase(first), span("raised", kind === "inv" ? "−1" : "T"));
    case "apply": return span("", typeset(first), listed(node.operands.slice(1)));
    case "max": case "min": return span("", kind, listed(node.operands));
    case "sum": case "prod": {
      const [, index, low, high] = node.operands.map(typeset);
      return span("", kind === "sum" ? "∑" : "∏", span("lowered", index, "=", low), span("raised", high), "[", inside(first), "]");
    }
    case "sqrt": case "cbrt": return span("root", kind === "sqrt" ? "√" : "∛", typeset(first));
    default: return span("", kind, second && second.text !== "base" ? span("lowered", typeset(second)) : "", inBrackets(first));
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
