const DEEPEST = 30;
const [ONE, MINUS_ONE] = [number("1"), term("negative", [number("1")])];
const bracketed = (node) => (node.kind === "list" ? node : term("()", [node]));
const unbracketed = (node) => (node.kind === "()" ? node.operands[0] : node);

function parseTyped(text, variables, conventions, isAList = false) {
  const tokens = tokensOf(text, variables, conventions);
  const parser = new Parser(text, isAList ? withCommasForSpaces(text, tokens, conventions) : tokens, conventions);
  const node = parser.entries();
  parser.close("end");
  return node;
}

class Parser {
  constructor(text, tokens, conventions) {
    Object.assign(this, { text, conventions, at: 0, depth: 0, openBars: 0 });
    this.tokens = [...tokens, { kind: "end", start: text.length, end: text.length }];
  }

  isAt(...kinds) {
    return kinds.includes(this.tokens[this.at].kind);
  }

  take() {
    return this.tokens[this.at++];
  }

  missing(what) {
    const before = this.text.slice(0, this.tokens[this.at].start).trim();
    return new Unclear(before ? `${what} is missing after “${before}”.` : `${what} is missing at the start.`);
  }

  close(kind) {
    if (this.isAt(")") && kind === "end") throw new Unclear("A bracket is closed that was never opened.");
    if (!this.isAt(kind)) throw this.missing(this.isAt("number") ? "A sign such as + or *" : `The closing ${kind}`);
    this.take();
  }

  entries() {
    const entries = [this.sum()];
    while (this.isAt(",") && this.take()) entries.push(this.sum());
    return entries.length > 1 ? term("list", entries) : entries[0];
  }

  sum() {
    let node = this.product();
    while (this.isAt("+", "-")) node = term(this.take().kind, [node, this.product()]);
    return node;
  }

  isAtAFactor() {
    if (this.isAt("number")) return this.tokens[this.at - 1].kind === "!";
    return this.isAt("name", "function", "(") || (this.isAt("|") && !this.openBars);
  }

  touchesAFactor() {
    return this.isAtAFactor() && this.tokens[this.at - 1].end === this.tokens[this.at].start;
  }

  withTouchingFactors(node, sign) {
    let longer = node;
    while (this.touchesAFactor() && this.conventions.allow(`${sign} takes in a ${this.tokens[this.at].kind}`)) longer = term("*", [longer, this.power()]);
    return longer === node ? node : bracketed(longer);
  }

  product() {
    let node = this.signed();
    while (this.isAt("*", "/") || this.isAtAFactor()) {
      const sign = this.isAt("*", "/") ? this.take().kind : "";
      node = sign === "/" ? this.divided(node) : this.times(node, sign);
    }
    return node;
  }

  times(left, sign) {
    return term("*", [left, this.signed()], sign);
  }

  divided(top) {
    const bottom = this.withTouchingFactors(this.signed(), "/");
    if (bottom.kind === "%" && top.kind !== "%" && !this.conventions.allow("1/2% is 1/(2%)")) {
      return term("%", [bracketed(term("/", [top, ...bottom.operands]))]);
    }
    return term("/", [top, bottom]);
  }

  signed() {
    if (++this.depth > DEEPEST) throw new Unclear("This is too long.");
    const sign = this.isAt("+", "-") ? this.take().kind : "";
    const node = sign ? this.signed() : this.power();
    this.depth--;
    return sign === "-" ? term("negative", [node]) : node;
  }

  power() {
    let base = this.atom();
    while (this.isAt("%", "°", "!")) base = term(this.take().kind, [base]);
    if (!this.isAt("^")) return base;
    this.take();
    let exponent = this.signed();
    if ((base.kind === "number" || base.text === "e") && exponent.kind !== "()" && this.isAt("name")) exponent = this.withTouchingFactors(exponent, "^");
    const mayBeDivided = isSame(exponent, ONE) || isSame(exponent, MINUS_ONE) || (base.text === "e" && !lastPlace(exponent));
    if (mayBeDivided && this.isAt("/") && this.conventions.allow("x^1/2 is x^(1/2)") && this.take()) exponent = bracketed(term("/", [exponent, this.signed()]));
    return term("^", [base, exponent]);
  }

  atom() {
    if (!this.isAt("number", "name", "function", "(", "|")) throw this.missing("A number");
    const token = this.take();
    if (token.kind === "(") {
      const inside = this.entries();
      this.close(")");
      return bracketed(inside);
    }
    if (token.kind === "|") {
      this.openBars++;
      const inside = this.sum();
      this.openBars--;
      this.close("|");
      return term("abs", [inside]);
    }
    return token.kind === "function" ? this.call(token.node) : token.node;
  }

  call(called) {
    if (called.kind === "frac") return bracketed(term("/", [this.brackets(), this.brackets()]));
    if (called.kind === "binom") return term("binom", [this.brackets(), this.brackets()].map(unbracketed));
    if (!this.isAt("^")) return this.applied(called);
    this.take();
    const exponent = this.signed();
    const isInverse = ["sin", "cos", "tan"].includes(called.kind) && isSame(unbracketed(exponent), MINUS_ONE);
    return isInverse ? this.applied(term("arc" + called.kind)) : term("^", [this.applied(called), exponent]);
  }

  brackets() {
    if (!this.isAt("(")) throw this.missing("A bracket");
    return this.atom();
  }

  applied(called) {
    const argument = unbracketed(this.isAt("(") ? this.atom() : this.bareArgument(called.kind));
    if (called.kind === "log" && argument.kind === "list" && argument.operands.length === 2) {
      return term("log", this.conventions.choose("log(8, 2) or log(2, 8)", [argument.operands, [...argument.operands].reverse()]));
    }
    return isSame(called.operands, [term("name", [], "e")]) ? term("ln", [argument]) : term(called.kind, [argument, ...called.operands]);
  }

  bareArgument(name) {
    const isARoot = name === "sqrt" || name === "cbrt";
    let node = this.signed();
    if (this.isAt("name") && this.conventions.choose(`${name} 2x`, [!isARoot, isARoot])) {
      while (this.isAt("name")) node = term("*", [node, this.power()]);
    }
    if (!this.isAt("/") || isARoot || !this.conventions.allow("ln 7/2 is ln(7/2)")) return node;
    this.take();
    return term("/", [node, this.signed()]);
  }
}
