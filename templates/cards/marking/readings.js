const NAME = /(?![0-9.+-])(?:[^()<>!]|\((?:[^()]|\([^()]*\))*\))*/.source;

function readingsOf(part, texts) {
  const plain = texts.map(inOneSpelling);
  if (part.rule !== "verdict") return underEachConvention((conventions) => new PartReader(part, conventions).read(plain));
  const verdict = ["yes", "no"].find((each) => isWordFor(each, plain[0].split(",")[0]));
  if (!verdict) throw new Unclear("Type yes or no.");
  return [{ terms: [term("name", [], verdict)], uncheckedUnit: "" }];
}

class PartReader {
  constructor(part, conventions) {
    Object.assign(this, { conventions, size: part.rows * part.columns, points: part.points || [{}], unit: part.unit, uncheckedUnit: "" });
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
    if (this.uncheckedUnit === "%" && terms.every((node) => Math.abs(estimate(node, {}).value) <= 1)) {
      throw new Unclear("45% may stand for the answer 45, but 0.45% for 0.45 is a slip.");
    }
    return { terms, uncheckedUnit: this.uncheckedUnit };
  }

  line(text) {
    const names = text.split("=").length === 2 ? new RegExp(`^${NAME}=`) : /\p{L}[\p{L}\p{N}_'()]* ?=/gu;
    const entries = text.replace(names, " ").replace(/\) ?(?:\^\(?[Tt]\)?|T|')$/, ")").trim();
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
    const value = (node) => estimate(node, this.points[0]).value;
    const isRounded = (side) => Math.abs(value(side) - value(last)) < lastPlace(last) && lastPlace(last) < 1;
    return earlier.find((side) => isRounded(side) && !this.conventions.allow("the last side alone counts")) || last;
  }

  side(text) {
    const plain = text.trim().replace(/^(-?),(?=[0-9])/, (_, sign) => sign + "0,");
    const terms = entriesOf(parseTyped(this.withoutUnit(plain), this.variables, this.conventions));
    if (terms.length > 1) throw new Unclear(this.size > 1 ? "One number is wanted in each box." : "One number is wanted here.");
    return terms[0];
  }

  withoutUnit(typed) {
    const text = typed.replace(/(^|[^.])\.$/, "$1").trim();
    if (this.unit) {
      const signs = [...inOneSpelling(this.unit).replace(/[ *·^()]/g, "")].map((sign) => sign.replace(/[.+?|]/, "\\$&"));
      return signs.length ? text.replace(new RegExp(signs.join("[ *·^()]*") + "\\)?$"), "").trim() : text;
    }
    const found = !this.variables.length && trailingUnit(text);
    if (!found || !this.conventions.allow("it ends in a unit")) return text;
    this.uncheckedUnit = found[2].trim();
    return found[1];
  }
}

function trailingUnit(text) {
  const unit = `(?:${NOTATION.units_without_prefix})(?:\\^\\(?-?[0-9]\\)?)?`;
  const found = new RegExp(`^(.*?[0-9)])( ?${unit}(?:[ */·]${unit}){0,3}| \\p{L}{4,}| ?%)$`, "u").exec(text);
  const names = [...knownWords([]).keys(), ...Object.values(NOTATION.greek)];
  return found && !names.includes(found[2].trim().toLowerCase()) ? found : null;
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
