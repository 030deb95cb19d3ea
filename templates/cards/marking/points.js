const [POINTS, HIDDEN_BASE, MOST_TERMS] = [24, 7, 600];
const RANGES = [[0.15, 0.9], [1.1, 2.9], [0.2, 2.5]];

function drawn(name) {
  let state = [...name].reduce((mixed, character) => Math.imul(mixed ^ character.codePointAt(0), 16777619), 2166136261);
  for (let stirs = 0; stirs < 2; stirs++) state = Math.imul(state ^ (state >>> 15), 2246822507);
  return (state >>> 0) / 2 ** 32;
}

const isProduct = (node) => node.kind === "*" || node.kind === "·";
const factorsOf = (node) => (isProduct(node) ? [...factorsOf(node.operands[0]), [node.kind, node.operands[1]]] : [["", node]]);

class HiddenPoint {
  constructor(setting, place) {
    Object.assign(this, { setting, place, indices: new Map(), repeats: 1 });
  }

  drawnValue(name, shape) {
    if (isSame(shape, [1, 1])) return [[1]];
    if (shape) return matrixOf(...shape, (row, column) => 2 * drawn(`${this.place} ${name} ${row} ${column}`) - 1);
    const [share, [low, high]] = [drawn(`${this.place} ${name}`), RANGES[this.place % RANGES.length]];
    return this.setting.counts.includes(name) ? 2 + Math.floor(7 * share) : low + share * (high - low);
  }

  functionValue(name, given) {
    if (this.setting.isEntrywise && given.length === 1 && isMatrix(given[0])) return entrywise(given[0], (cell) => this.smooth(name, [cell]));
    return this.smooth(name, given.flatMap(cellsOf));
  }

  smooth(name, cells) {
    const mixed = [1, ...cells].reduce((total, cell, at) => total + (0.3 + drawn(`${this.place} ${name} ${at}`)) * cell, 0);
    return (1 + 3 * mixed * mixed) / (9 + mixed + 3 * mixed * mixed);
  }

  indexed(name) {
    const index = (whole, letter, shift) => (this.indices.has(letter) ? this.indices.get(letter) + Number(shift || 0) : whole);
    return name.replace(/[{].*/, (scripts) => scripts.replace(/([a-z])([-+][0-9])?/g, index));
  }

  operated(kind, values) {
    return operated(kind, values);
  }

  value(node) {
    const { kind, operands, text } = node;
    if (kind === "number") return Number(text);
    if (kind === "name") return CONSTANTS[text] || HIDDEN_BASE;
    if (kind === "symbol") return this.indices.has(text) ? this.indices.get(text) : this.drawnValue(this.indexed(text), this.setting.shapes.get(text));
    if (kind === "apply") return this.functionValue(this.indexed(operands[0].text), operands.slice(1).map((each) => this.value(each)));
    if (kind === "sum" || kind === "prod") return this.series(node);
    return isProduct(node) ? this.product(factorsOf(node)) : this.operated(kind, operands.map((each) => this.value(each)));
  }

  product(factors) {
    let result = this.value(factors[0][1]);
    for (let at = 1; at < factors.length; at++) {
      const [sign, value] = [factors[at][0], this.value(factors[at][1])];
      try {
        result = this.operated(sign, [result, value]);
      } catch (error) {
        if (!(error instanceof Misfit)) throw error;
        return this.operated(sign, [result, this.product(factors.slice(at))]);
      }
    }
    return result;
  }

  series({ kind, operands: [body, index, ...limits] }) {
    const [low, high] = limits.map((limit) => cellsOf(this.value(limit))[0]);
    if (!(Number.isInteger(low) && Number.isInteger(high) && high >= low && (high - low + 1) * this.repeats <= MOST_TERMS)) return NaN;
    const [outer, repeats, values] = [this.indices, this.repeats, []];
    this.repeats *= high - low + 1;
    for (let at = low; at <= high; at++) {
      this.indices = new Map([...outer, [index.text, at]]);
      values.push(this.value(body));
    }
    [this.indices, this.repeats] = [outer, repeats];
    return values.reduce((result, value) => this.operated(kind === "sum" ? "+" : "*", [result, value]));
  }
}
