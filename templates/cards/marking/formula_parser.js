const OF_TWO = { dot: "·", pow: "^", max: "max", min: "min" };
const partsOf = (node) => [node, ...node.operands.flatMap(partsOf)];

function parseFormula(text, vocabulary, conventions) {
  const parser = new FormulaParser(text, vocabulary, conventions);
  const node = parser.sum();
  parser.close("end");
  if (partsOf(node).some((part) => part.kind === "list")) throw new Unclear("A list stands where one value is wanted.");
  return node;
}

class FormulaParser extends Parser {
  constructor(text, vocabulary, conventions) {
    super(text, formulaTokens(text, vocabulary, conventions), conventions);
    Object.assign(this, { usualRange: vocabulary.usualRange, openNorms: 0 });
  }

  isAtAFactor() {
    return super.isAtAFactor() || (this.isAt("‖") && !this.openNorms);
  }

  times(left, sign) {
    return sign && this.text[this.tokens[this.at - 1].start] === "·" ? term("·", [left, this.signed()]) : super.times(left, sign);
  }

  atom() {
    let node = this.isAt("‖") ? this.norm() : super.atom();
    while (this.isAt("'")) {
      if (lastPlace(node)) throw new Unclear("Put brackets around what is transposed.");
      node = term("transpose", [node]);
      if (this.take().node.kind === "inv") node = term("inv", [node]);
    }
    return node;
  }

  norm() {
    this.take();
    this.openNorms++;
    const inside = this.sum();
    this.openNorms--;
    this.close("‖");
    return term("norm", [inside]);
  }

  brackets() {
    return super.atom();
  }

  call(called) {
    return ["sum", "prod"].includes(called.kind) ? this.series(called.kind) : super.call(called);
  }

  applied(called) {
    const isPlain = called.kind !== "symbol" && !(called.kind in OF_TWO);
    if (!this.isAt("(")) {
      if (!isPlain) throw this.missing("A bracket");
      return super.applied(called);
    }
    if (called.kind === "symbol") return term("apply", [called, ...this.arguments()]);
    const inside = unbracketed(this.brackets());
    const given = inside.kind === "list" ? inside.operands : [inside];
    if (isPlain) return isSame(called.operands, [term("name", [], "e")]) ? term("ln", [inside]) : term(called.kind, [inside, ...called.operands]);
    if (given.length !== 2) throw new Unclear(`${called.kind} takes two values.`);
    return ["max", "min"].includes(called.kind) ? term(called.kind, given) : bracketed(term(OF_TWO[called.kind], given.map(bracketed)));
  }

  arguments() {
    this.openBars++;
    const given = [];
    while ((!given.length || this.isAt(",", "|")) && this.take()) given.push(this.sum());
    this.openBars--;
    this.close(")");
    return given;
  }

  series(kind) {
    const isBare = !this.isAt("_");
    const limits = this.limits();
    const mayEndSooner = isBare && this.isAt("(") && this.conventions.allow("sum(…) ends at its bracket");
    return term(kind, [mayEndSooner ? this.brackets() : this.product(), ...limits]);
  }

  limits() {
    let [index, low = ONE, high] = this.usualRange;
    if (this.isAt("_") && this.take()) {
      const isBracketed = this.isAt("(") && this.take();
      index = this.isAt("name") && this.take().node;
      if (isBracketed && this.isAt("=") && this.take()) low = this.sum();
      if (isBracketed) this.close(")");
    }
    if (this.isAt("^") && this.take()) high = unbracketed(this.brackets());
    if (!(index && index.kind === "symbol" && high)) throw new Unclear("Say what the sum runs over, as in sum_(i=1)^n.");
    return [index, low, high];
  }
}
