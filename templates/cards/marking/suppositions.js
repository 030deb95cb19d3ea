// Compares two terms at the hidden points. A supposition is a setting with more assumed of it, such as that P is symmetric.
const [AGREEMENT, LEAST_POINTS] = [1e-7, 3];
const holds = (node, ...kinds) => partsOf(node).some((part) => kinds.includes(part.kind));
const symbolsOf = (node) => [...new Set(partsOf(node).filter((part) => part.kind === "symbol").map((part) => part.text))];
const hasBareLog = (node) => partsOf(node).some((part) => isSame(part, UNSTATED_BASE));

// A mark is worked out at every key press, so it may take only so many steps.
const MOST_STEPS = 300000;
let stepsLeft = Infinity;

class TooMuchWork extends Error {}

// What `work` returns, or null if it takes too long.
function withinLimit(work) {
  stepsLeft = MOST_STEPS;
  try {
    return work();
  } catch (error) {
    if (error instanceof TooMuchWork) return null;
    throw error;
  } finally {
    stepsLeft = Infinity;
  }
}

// A tall matrix gets orthonormal columns, and a wide one orthonormal rows.
function orthonormal(rows) {
  if (rows.length > rows[0].length) return transposed(orthonormal(transposed(rows)));
  return rows.reduce((done, row) => {
    const rest = done.reduce((left, unit) => left.map((cell, at) => cell - inner(left, unit) * unit[at]), row);
    return [...done, rest.map((cell) => cell / Math.hypot(...rest))];
  }, []);
}

// What programs and hasty hands mean where the shapes do not fit: a dot product, an inverse, I for 1, or entry by entry.
function loosely(kind, values) {
  const [first, last] = [values[0], values[values.length - 1]];
  const isSquare = (value) => isMatrix(value) && !isVector(value) && value.length === value[0].length;
  if (kind === "*") return operated("·", values);
  if (kind === "^" && isVector(first) && last === 2) return operated("·", [first, first]);
  if (kind === "/" && isSquare(last)) return times(first, matrixPower(last, -1));
  if ((kind === "+" || kind === "-") && values.some(isSquare)) return operated(kind, values.map((value) => (isMatrix(value) ? value : [[value]])));
  const model = values.find(isMatrix);
  if (values.some((value) => isMatrix(value) && cellsOf(value).length !== cellsOf(model).length)) throw new Misfit();
  const cellAt = (value, at) => (isMatrix(value) ? cellsOf(value)[at] : value);
  return matrixOf(...shapeOf(model), (row, column) => ofNumbers(kind, values.map((value) => cellAt(value, row * model[0].length + column))));
}

class SupposedPoint extends HiddenPoint {
  constructor(setting, place) {
    super(setting, place);
    Object.assign(this, { given: new Map(), expanding: [] });
  }

  drawnValue(name, shape) {
    const { isSigned, law, counts } = this.setting;
    const value = super.drawnValue(name, shape);
    if (!shape) return isSigned && !counts.includes(name) && drawn(`${this.place} sign of ${name}`) < 0.5 ? -value : value;
    return law === "orthonormal" && !isMultipleOfI(value) ? orthonormal(value) : value;
  }

  smooth(name, cells) {
    return super.smooth(name, cells) - (this.setting.isSigned ? 0.4 : 0);
  }

  operated(kind, values) {
    if (!this.setting.isLoose || !values.some(isMatrix)) return operated(kind === "*" && this.setting.starIsDot ? "·" : kind, values);
    try {
      const value = operated(kind, values);
      return Number.isNaN(value) ? loosely(kind, values) : value;
    } catch (error) {
      if (error instanceof Misfit) return loosely(kind, values);
      throw error;
    }
  }

  value(node) {
    if (--stepsLeft < 0) throw new TooMuchWork();
    const { base, definitions = [], symmetric = [], law } = this.setting;
    if (base && node.kind === "name" && node.text === UNSTATED_BASE.text) return base;
    const [called, ...given] = node.kind === "apply" ? node.operands : [node];
    if (called.kind !== "symbol" || this.indices.has(called.text)) return super.value(node);
    if (this.given.has(called.text)) return this.given.get(called.text);
    const definition = !this.expanding.includes(called.text) && definitions.find((each) => each.name === called.text && each.parameters.length === given.length);
    if (definition) {
      const [meant, shape] = [this.defined(definition, given.map((each) => this.value(each))), this.setting.shapes.get(node.text)];
      if (shape && !isMatrix(meant)) throw new Misfit(); // so it defines another use of the letter
      return meant;
    }
    const value = super.value(node);
    if (node.kind !== "symbol" || !isMatrix(value) || value.length !== value[0].length) return value;
    if (law === "commuting") return matrixOf(...shapeOf(value), (row, column) => (row === column ? value[row][row] : 0));
    return symmetric.includes(node.text) && !law ? plus(value, transposed(value)) : value;
  }

  defined(definition, values) {
    if (this.setting.isEntrywise && values.length === 1 && isMatrix(values[0])) return entrywise(values[0], (cell) => this.defined(definition, [cell]));
    const outer = this.given;
    this.given = new Map([...outer, ...definition.parameters.map((name, at) => [name, values[at]])]);
    this.expanding.push(definition.name);
    try {
      return this.value(definition.body);
    } finally {
      this.expanding.pop();
      this.given = outer;
    }
  }
}

// NaN where there is no value, and null where the shapes do not fit.
function valueAt(node, setting, place) {
  try {
    const value = new SupposedPoint(setting, place).value(node);
    return cellsOf(value).every(Number.isFinite) ? value : NaN;
  } catch (error) {
    if (error instanceof Misfit) return null;
    throw error;
  }
}

function areClose(one, other) {
  const sizes = [one, other].map((cells) => Math.max(...cells.map(Math.abs)));
  const noise = Math.max(AGREEMENT * Math.max(...sizes), Math.min(...sizes) ? 0 : 1e-12);
  return one.every((cell, at) => Math.abs(cell - other[at]) <= noise);
}

// The cells of both terms at each point where both have a value. It ends with null if the typed one has the wrong shape.
function* pairsOfValues(typed, answer, setting) {
  for (let place = 0; place < POINTS; place++) {
    const wanted = valueAt(answer, setting, place);
    if (wanted === null) return;
    if (Number.isNaN(wanted)) continue;
    const value = valueAt(typed, setting, place);
    // ln a - ln b has fewer values than ln(a/b), and is as good. But ln x is not ln |x|.
    if (Number.isNaN(value) && !setting.isSigned) continue;
    if (!value && value !== null) yield [cellsOf(wanted).map(() => value), cellsOf(wanted)]; // 0 has any shape
    else if (value === null || !isSame(shapeOf(value), shapeOf(wanted))) return yield null;
    else yield [cellsOf(value), cellsOf(wanted)];
  }
}

function areEqual(typed, answer, setting) {
  let count = 0;
  for (const pair of pairsOfValues(typed, answer, setting)) {
    if (!(pair && areClose(...pair))) return false;
    count++;
  }
  return count >= LEAST_POINTS;
}

// The number by which the answer must be multiplied to give the typed term, or 0 if there is none.
function factorBetween(typed, answer, setting) {
  const [pair] = pairsOfValues(typed, answer, setting);
  const factor = pair ? inner(...pair) / inner(pair[1], pair[1]) : 0;
  return Math.abs(factor) > 1e-9 && areEqual(typed, term("*", [number(String(factor)), answer]), setting) ? factor : 0;
}

// The setting in which a form must equal the answer to be right. A log is natural if the answer has no other, and signs
// matter only where bars or a choice could depend on them, since √(σ²) is commonly σ.
function plainSetting(key, typed, answer) {
  const isSigned = [typed, answer].some((node) => holds(node, "abs", "max", "min") || (!key.vocabulary.hasArrays && holds(node, "norm")));
  return { ...key.setting, isSigned, starIsDot: holds(answer, "·"), base: holds(answer, "log") ? 0 : Math.E };
}

// Each is [what must be supposed, in words; the setting], with the plain one first and the fewest suppositions next.
function suppositions(key, typed, answer) {
  const inSquares = new Map([...key.setting.shapes].map(([name, shape]) => [name, shape.map((size) => (size > 1 ? 3 : 1))]));
  const shapes = key.laws.includes("square") ? inSquares : key.setting.shapes;
  const LAWS = { square: "the matrices are square", orthonormal: "the vectors have length 1 and the matrices are orthogonal", commuting: "the matrices commute" };
  const sure = key.definitions.filter((each) => each.isSure);
  const kinds = [
    [
      ...(key.symmetric.length ? [[`${key.symmetric.join(" and ")} ${key.symmetric[1] ? "are" : "is"} symmetric`, { symmetric: key.symmetric }]] : []),
      ...key.laws.map((law) => [LAWS[law], law === "square" ? { shapes } : { shapes, law }]),
      ...(key.symmetric.length ? [["the matrices are symmetric", { shapes, symmetric: key.symmetric }]] : []),
      ...key.otherShapes.map((other) => [other.size ? "the symbols have other shapes than we took them to" : "the symbols are numbers", { shapes: other }]),
    ],
    key.vocabulary.hasArrays ? [["the shapes are taken loosely, as a program might", { isLoose: true }]] : [],
    [typed, answer].some(hasBareLog) ? [["log is the natural logarithm", { base: Math.E }], ["log has the base 2", { base: 2 }], ["log has the base 10", { base: 10 }]] : [],
    key.definitions.map((each) => [`${each.name} has the meaning that the note gives it`, { definitions: [each, ...sure] }]),
    [["the symbols are positive", { isSigned: false }]].filter(() => plainSetting(key, typed, answer).isSigned),
  ];
  if (key.definitions.length > 1) kinds[3].push(["the symbols have the meanings that the note gives them", { definitions: key.definitions }]);
  const combined = kinds.reduce(
    (found, options) => [...found, ...found.flatMap(([words, setting]) => options.map(([more, change]) => [[...words, more], { ...setting, ...change }]))],
    [[[], plainSetting(key, typed, answer)]],
  );
  return combined.sort((one, other) => one[0].length - other[0].length).map(([words, setting]) => [words.join(", and "), setting]);
}
