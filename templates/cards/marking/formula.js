const PRECISION = 1e-14;
const term = (kind, operands = [], text = "") => ({ kind, operands, text });
const number = (text) => term("number", [], text);
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

function realPower(base, exponent) {
  const isOdd = (root) => Math.abs(exponent * root - Math.round(exponent * root)) < 1e-9;
  const root = base < 0 && !Number.isInteger(exponent) && [3, 5].find(isOdd);
  return root ? Math.pow(-Math.pow(-base, 1 / root), Math.round(exponent * root)) : Math.pow(base, exponent);
}

const factorial = (n) => (!Number.isInteger(n) || n < 0 || n > 170 ? NaN : n ? n * factorial(n - 1) : 1);

const CONSTANTS = { pi: Math.PI, e: Math.E };
const OPERATIONS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "^": realPower,
  negative: (x) => -x,
  mixed: (a, b) => a + b,
  "()": (x) => x,
  "%": (x) => x / 100,
  "°": (x) => x * (Math.PI / 180),
  "!": factorial,
  binom: (n, k) => factorial(n) / factorial(k) / factorial(n - k),
  ln: Math.log,
  log: (x, base) => (base ? Math.log(x) / Math.log(base) : NaN),
  cot: (x) => 1 / Math.tan(x),
  sec: (x) => 1 / Math.cos(x),
  csc: (x) => 1 / Math.sin(x),
  arcsin: Math.asin,
  arccos: Math.acos,
  arctan: Math.atan,
  ...Object.fromEntries("abs sqrt cbrt exp sin cos tan sinh cosh tanh".split(" ").map((name) => [name, Math[name]])),
};

function applied(kind, values) {
  const value = values.every(Number.isFinite) ? OPERATIONS[kind](...values) : NaN;
  return Number.isFinite(value) ? value : NaN;
}

function estimate(node, point, takesDecimalsAsRounded = false) {
  let [value, error] = [NaN, 0];
  if (node.kind === "name") {
    value = node.text in point ? point[node.text] : CONSTANTS[node.text];
  } else if (node.kind === "number") {
    value = Number(node.text);
    const figures = node.text.split("e")[0].replace(".", "").replace(/^0+/, "");
    if (takesDecimalsAsRounded && node.text.includes(".") && figures.length > 1) error = lastPlace(node) / 2;
  } else {
    const operands = node.operands.map((operand) => estimate(operand, point, takesDecimalsAsRounded));
    const values = operands.map((operand) => operand.value);
    value = applied(node.kind, values);
    operands.forEach((operand, at) => {
      const moved = applied(node.kind, values.map((each, place) => (place === at ? each + operand.error : each)));
      error += Number.isNaN(moved) ? 0 : Math.abs(moved - value);
    });
  }
  return { value, error: error + PRECISION * Math.abs(value) };
}

function lastPlace({ kind, operands: [first, power], text }) {
  if (kind === "number") {
    const [digits, exponent = 0] = text.split("e");
    return Number("1e" + (exponent - (digits.split(".")[1] || "").length));
  }
  if (["negative", "()", "%"].includes(kind)) return lastPlace(first) / (kind === "%" ? 100 : 1);
  const isScaled = kind === "*" && power.kind === "^" && isSame(power.operands[0], number("10")) && lastPlace(power.operands[1]) === 1;
  return isScaled ? lastPlace(first) * estimate(power, {}).value : 0;
}
