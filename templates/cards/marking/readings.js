const LONGEST = 300;
const NAME = /(?![0-9.+-])(?:[^()<>!]|\((?:[^()]|\([^()]*\))*\))*/.source;

function readingsOf(part, texts) {
  const plain = texts.map(inOneSpelling);
  if (plain.some((text) => text.length > LONGEST)) throw new Unclear("This is too long.");
  if (part.rule === "verdict") return [{ terms: [term("name", [], verdictIn(plain[0].toLowerCase(), part.label))], unchecked: "" }];
  const read = (boxes, words) => orUnclear(() => underEachConvention((conventions) => new PartReader(part, conventions, words).read(boxes)));
  const whole = read(plain, "");
  if (!(whole instanceof Unclear)) return whole;
  const pieces = plain.map((text) => amongWords(text, part));
  const words = pieces.flatMap(([before, , after]) => `${before} ${after}`.split(" ")).filter(Boolean).join(" ");
  const bare = words ? read(pieces.map((each) => each[1]), words) : whole;
  if (bare instanceof Unclear) throw whole;
  return bare;
}

function verdictIn(text, label) {
  const claim = inOneSpelling(label).toLowerCase().replace(/\?+$/, "");
  const word = (claim ? text.split(claim).join("") : text).split(/ ?[,.(-]| (?=[^ ;]+ )/)[0].trim();
  if (isWordFor("no", word)) return "no";
  if (isWordFor("yes", word) || claim.startsWith(text)) return "yes";
  throw new Unclear("Type yes or no.");
}

function amongWords(text, part) {
  const meant = [...knownWords(Object.keys((part.points || [{}])[0])).keys(), ...Object.values(NOTATION.greek), ...NOTATION.words.changing_a_number];
  const word = `(?!(?:${meant.join("|").replace(/[()^]/g, "\\$&")})(?![a-z]))\\p{L}+(?!\\p{L})`;
  const opening = `(?=[^ ]{2})(?:${word}\\.?[ ,/]+|(?![a-z])${word}(?![ ,/]))+`;
  const longWord = `(?:[a-z]{2} )?(?=[a-z]{3}|[^ -~])${word}`;
  const remark = ` ?\\((?=not |${word})[^()]*\\p{L}{3}[^()]*\\)| ?[,;=/-] ?${longWord}.*`;
  const closing = part.unit ? remark : `${remark}|(?: |(?![a-z]))${longWord}[^0-9=]*(?:\\^\\(?[23]\\)?)?`;
  const found = new RegExp(`^(${opening})?(.+?)(${closing})?$`, "iu").exec(text);
  return found ? found.slice(1).map((piece) => piece || "") : ["", text, ""];
}

class PartReader {
  constructor(part, conventions, unchecked) {
    Object.assign(this, { conventions, unchecked, isConverted: false, size: part.rows * part.columns, points: part.points || [{}] });
    Object.assign(this, { unit: part.unit || "", isADirection: part.rule === "scale" });
    this.variables = Object.keys(this.points[0]);
  }

  read(texts) {
    for (const [name, source, replacement] of NOTATION.habits) {
      const pattern = new RegExp(source, "g");
      if (texts.some((text) => text.match(pattern)) && this.conventions.allow(name)) texts = texts.map((text) => text.replace(pattern, replacement).trim());
    }
    const mayBeALine = this.size > 1 && !texts.slice(1).some(Boolean);
    const isALine = texts.length !== this.size || (mayBeALine && this.conventions.allow("the first box holds all"));
    const terms = isALine ? this.line(texts.join(" ").trim()) : texts.map((text) => this.box(text));
    if (!terms.every((node) => this.points.some((point) => Number.isFinite(estimate(node, point).value)))) {
      throw new Unclear("This has no real value.");
    }
    if (this.unchecked === "%" && terms.every((node) => Math.abs(estimate(node, {}).value) <= 1)) {
      throw new Unclear("45% may stand for the answer 45, but 0.45% for 0.45 is a slip.");
    }
    return { terms, unchecked: this.unchecked, isConverted: this.isConverted };
  }

  line(text) {
    const names = text.split("=").length === 2 ? new RegExp(`^${NAME}=`) : /\p{L}[\p{L}\p{N}_'()]* ?=/gu;
    let entries = text.replace(names, " ").replace(/\) ?(?:\^\(?[Tt]\)?|T|')$/, ")").trim();
    if (this.isADirection) entries = entries.replace(/^(?:span|±|[a-df-z]|lambda|alpha) ?[*·]? ?(?=\()/i, "");
    const terms = entriesOf(parseTyped(this.withoutUnit(entries), this.variables, this.conventions, true));
    if (terms.length !== this.size) throw new Unclear(`${this.size} numbers are wanted here.`);
    return terms;
  }

  box(text) {
    if (!text) return number("0");
    const [first, ...others] = text.split(/(?:= ?)+(?![^()]*\))/);
    const opening = orUnclear(() => this.side(first));
    const isAName = opening instanceof Unclear;
    if (isAName && !(others.length && new RegExp(`^${NAME}$`).test(first))) throw opening;
    const earlier = [...(isAName ? [] : [opening]), ...others.map((other) => this.side(other))];
    const last = earlier.pop();
    return earlier.find((side) => this.isRounded(side, last) && !this.conventions.allow("the last side alone counts")) || last;
  }

  isRounded(exact, decimal) {
    const gap = estimate(exact, this.points[0]).value - estimate(decimal, this.points[0]).value;
    return Math.abs(gap) < lastPlace(decimal) && lastPlace(decimal) < 1;
  }

  side(text) {
    const plain = text.trim().replace(/^(-?),(?=[0-9])/, (_, sign) => sign + "0,");
    const terms = entriesOf(parseTyped(this.withoutUnit(plain), this.variables, this.conventions));
    const [finest, ...others] = terms.sort((one, other) => lastPlace(one) - lastPlace(other));
    if (!others.every((node) => this.isRounded(finest, node))) {
      throw new Unclear(this.size > 1 ? "One number is wanted in each box." : "One number is wanted here.");
    }
    return finest;
  }

  withoutUnit(typed) {
    const text = typed.replace(/(^|[^.])\.$/, "$1").trim();
    if (this.variables.length && !(this.unit && this.conventions.allow("it has a unit"))) return text;
    const unit = trailingUnit(text, this.unit);
    if (!unit || !(this.unit || this.conventions.allow("it ends in a unit"))) return text;
    if (!this.unit) [this.unchecked, this.isConverted] = [text.slice(unit.start).trim(), unit.tens !== 0];
    const amount = text.slice(0, unit.start).trim();
    return unit.tens ? `(${amount})*10^${unit.tens}` : amount;
  }
}

function entriesOf(node) {
  const operands = node.operands.map(entriesOf);
  const lists = [...operands.keys()].filter((at) => operands[at].length > 1);
  if (!lists.length && node.kind !== "list") return [node];
  if (node.kind === "list" || (node.kind === "*" && !node.text && lists.length === 2)) return operands.flat();
  const [at] = lists;
  if (lists.length > 1 || !(node.kind === "*" || (at === 0 && ["/", "negative"].includes(node.kind)) || node.kind === "()")) {
    throw new Unclear("A list stands where a number is wanted.");
  }
  const withEntry = (entry) => node.operands.map((operand, place) => (place === at ? term("()", [entry]) : operand));
  return operands[at].map((entry) => ({ ...node, operands: withEntry(entry) }));
}
