const [SINGULAR, HIGHEST_POWER] = [1e-9, 12];

class Misfit {} // no Error, since a stack trace for each would cost more than all the arithmetic

const isMatrix = Array.isArray;
const cellsOf = (value) => (isMatrix(value) ? value.flat() : [value]);
const shapeOf = (value) => (isMatrix(value) ? [value.length, value[0].length] : []);
const isMultipleOfI = (value) => isSame(shapeOf(value), [1, 1]);
const isVector = (value) => shapeOf(value).includes(1) && !isMultipleOfI(value);
const matrixOf = (rows, columns, cell) => Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, column) => cell(row, column)));
const entrywise = (rows, change) => rows.map((row) => row.map((cell) => change(cell)));
const scaled = (rows, factor) => entrywise(rows, (cell) => cell * factor);
const identity = (size) => matrixOf(size, size, (row, column) => Number(row === column));
const transposed = (rows) => matrixOf(rows[0].length, rows.length, (row, column) => rows[column][row]);
const inner = (one, other) => one.reduce((total, cell, at) => total + cell * other[at], 0);

function square(rows) {
  if (rows.length !== rows[0].length) throw new Misfit();
  return rows;
}

function plus(left, right) {
  if (!(isMatrix(left) && isMatrix(right))) throw new Misfit();
  let [one, other] = isMultipleOfI(right) ? [right, left] : [left, right];
  if (isMultipleOfI(one)) one = scaled(identity(square(other).length), one[0][0]);
  if (!isSame(shapeOf(one), shapeOf(other))) throw new Misfit();
  return matrixOf(...shapeOf(one), (row, column) => one[row][column] + other[row][column]);
}

function times(left, right) {
  if (!isMatrix(left)) return isMatrix(right) ? scaled(right, left) : left * right;
  if (!isMatrix(right)) return scaled(left, right);
  if (isMultipleOfI(left)) return scaled(right, left[0][0]);
  if (isMultipleOfI(right)) return scaled(left, right[0][0]);
  if (left[0].length !== right.length) throw new Misfit();
  const rows = left.map((row) => transposed(right).map((column) => inner(row, column)));
  return isMultipleOfI(rows) ? rows[0][0] : rows;
}

function eliminated(rows) {
  const [size, least] = [square(rows).length, SINGULAR * Math.max(...cellsOf(rows).map(Math.abs))];
  let [determinant, table] = [1, rows.map((row, at) => [...row, ...identity(size)[at]])];
  for (let at = 0; at < size; at++) {
    const best = table.reduce((found, row, place) => (place > at && Math.abs(row[at]) > Math.abs(table[found][at]) ? place : found), at);
    [table[at], table[best]] = [table[best], table[at]];
    const pivot = table[at][at];
    if (Math.abs(pivot) <= least) return [0, null];
    determinant *= best === at ? pivot : -pivot;
    const lead = table[at].map((cell) => cell / pivot);
    table = table.map((row, place) => (place === at ? lead : row.map((cell, column) => cell - row[at] * lead[column])));
  }
  return [determinant, table.map((row) => row.slice(size))];
}

function matrixPower(rows, exponent) {
  if (!Number.isInteger(exponent) || Math.abs(exponent) > HIGHEST_POWER) return NaN;
  const base = exponent < 0 ? eliminated(rows)[1] : square(rows);
  if (!base) throw new Misfit();
  return Array(Math.abs(exponent)).fill(base).reduce(times, [[1]]);
}

function ofNumbers(kind, values) {
  if (["transpose", "det", "tr"].includes(kind)) return values[0];
  if (kind === "max" || kind === "min") return Math[kind](...values);
  return kind === "inv" ? applied("/", [1, ...values]) : applied({ "·": "*", norm: "abs" }[kind] || kind, values);
}

function operated(kind, values) {
  if (!values.some(isMatrix)) return ofNumbers(kind, values);
  if (values.some(Number.isNaN)) return NaN;
  const [first, last] = [values[0], values[values.length - 1]];
  if (kind === "+" || kind === "-") return plus(first, kind === "+" ? last : times(last, -1));
  if (kind === "·" && isVector(first) && isSame(shapeOf(first), shapeOf(last))) return inner(cellsOf(first), cellsOf(last));
  if (kind === "*" || kind === "·") return times(first, last);
  if (kind === "/") {
    if (isMatrix(last)) throw new Misfit();
    return times(first, applied("/", [1, last]));
  }
  return isMatrix(first) ? ofAMatrix(kind, first, last) : NaN;
}

function ofAMatrix(kind, rows, last) {
  if (kind === "transpose") return transposed(rows);
  if (kind === "()" || kind === "negative") return scaled(rows, kind === "()" ? 1 : -1);
  if (kind === "^" || kind === "inv") return matrixPower(rows, kind === "^" ? last : -1);
  if (isMultipleOfI(rows)) return NaN;
  if (kind === "norm" || (kind === "abs" && isVector(rows))) return Math.hypot(...cellsOf(rows));
  if (kind === "det" || kind === "abs") return eliminated(rows)[0];
  return kind === "tr" ? square(rows).reduce((total, row, at) => total + row[at], 0) : NaN;
}
