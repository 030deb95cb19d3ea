// Names the slip in a typed formula, by finding the one small change that makes it equal to the answer.
const ofOne = (kind, node) => term(kind, [node]);
const nameOf = (node) => (unbracketed(node).kind === "symbol" ? unbracketed(node).text : "a bracket");
const isInverted = ({ kind, operands }) => kind === "inv" || (kind === "^" && isSame(unbracketed(operands[1]), MINUS_ONE));

// Each gives [the mended part, what was wrong] for a part that may hold that slip.
const SLIPS = {
  extraTranspose: (node) => node.kind === "transpose" && [node.operands[0], `There is a transpose too many, on ${nameOf(node.operands[0])}.`],
  lostTranspose: (node, hasArrays) => hasArrays && ["symbol", "()"].includes(node.kind) && [ofOne("transpose", node), `A transpose is missing on ${nameOf(node)}.`],
  lostInverse: (node, hasArrays) => hasArrays && ["symbol", "()"].includes(node.kind) && [ofOne("inv", node), `An inverse is missing on ${nameOf(node)}.`],
  extraInverse: (node) => isInverted(node) && [node.operands[0], "There is an inverse too many."],
  factorsSwapped: (node, hasArrays) => hasArrays && node.kind === "*" && [term("*", [...node.operands].reverse()), "The factors are in the wrong order."],
  wrongSign: (node) => ["+", "-"].includes(node.kind) && [term(node.kind === "+" ? "-" : "+", node.operands), "A sign is wrong."],
  extraMinus: (node) => node.kind === "negative" && [node.operands[0], "A sign is wrong."],
  lostSquare: (node) => ["symbol", "()"].includes(node.kind) && [term("^", [node, number("2")]), `A square is missing on ${nameOf(node)}.`],
};

const replaced = (node, isIt, by) => (isIt(node) ? by : { ...node, operands: node.operands.map((operand) => replaced(operand, isIt, by)) });

function slipIn(typed, answer, setting) {
  for (const slip of Object.values(SLIPS)) {
    for (const part of partsOf(typed)) {
      const [mended, message] = slip(part, setting.shapes.size > 0) || [];
      if (mended && areEqual(replaced(typed, (node) => node === part, mended), answer, setting)) return message;
    }
  }
  for (const part of partsOf(typed).filter((each) => each.kind === "symbol")) {
    const isMendedBy = (name) => name !== part.text && areEqual(replaced(typed, (node) => node === part, term("symbol", [], name)), answer, setting);
    const wanted = symbolsOf(answer).find(isMendedBy);
    if (wanted) return `${part.text} stands where ${wanted} should.`;
  }
  return "";
}

// As if what follows a divisor or an exponent stood in brackets with it: P/4 pi r^2, e^-k t, x^3/2.
function regrouped(node) {
  const [left, right] = node.operands;
  const isSideBySide = node.kind === "*" && !node.text;
  if (!isSideBySide && node.kind !== "/") return node;
  const takingIn = (part) => {
    const [first, last] = part.operands;
    if (part.kind === "negative") return ofOne("negative", takingIn(first));
    if (part.kind === "*") return term("*", [first, takingIn(last)]);
    return part.kind === "^" || (part.kind === "/" && isSideBySide) ? term(part.kind, [first, term(node.kind, [last, right])]) : term(node.kind, [part, right]);
  };
  return takingIn(regrouped(left));
}

// As if a sum went on over the terms that follow it: 2 sum a_i - b_i.
function withLongerSum(node) {
  const takingIn = (part) => {
    const [first, ...rest] = part.operands;
    if (part.kind === "sum") return term("sum", [term(node.kind, [first, node.operands[1]]), ...rest]);
    const last = ["*", "+", "-", "negative"].includes(part.kind) && takingIn(part.operands[part.operands.length - 1]);
    return last && term(part.kind, [...part.operands.slice(0, -1), last]);
  };
  return (["+", "-"].includes(node.kind) && takingIn(withLongerSum(node.operands[0]))) || node;
}

function withOtherBrackets(typed) {
  const changes = partsOf(typed).flatMap((part) => [regrouped, withLongerSum].map((change) => [part, change(part)]));
  return changes.filter(([part, changed]) => changed !== part).map(([part, changed]) => replaced(typed, (node) => node === part, changed));
}

// Of a form that lacks one symbol of the answer, but is otherwise the same.
function lostSymbol(typed, answer, setting) {
  const present = symbolsOf(typed);
  for (const name of symbolsOf(answer).filter((each) => !present.includes(each))) {
    const isEqualWith = (by) => areEqual(typed, replaced(answer, (node) => node.kind === "symbol" && node.text === name, by), setting);
    const zero = term("*", [number("0"), term("symbol", [], name)]);
    if (isEqualWith(ONE) || isEqualWith(zero)) return `${name} is missing.`;
  }
  return "";
}

function wrongFactor(typed, answer, setting) {
  const factor = factorBetween(typed, answer, setting);
  if (!factor) return "";
  if (Math.abs(factor + 1) < 1e-6) return "The sign of the whole is wrong.";
  return `It is ${Number(factor.toPrecision(3))} times the answer.`;
}
