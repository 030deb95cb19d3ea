const [NEAR, FINE_CALCULATION, NEAR_CALCULATION, FINE_DIRECTION] = [0.15, 0.002, 0.01, 100];
const [COMPUTED, MOST_NOISE, TWO_PLACES, TIE] = [1e-11, 1e-6, 0.005, 1 + 1e-9];
const [OFF, COARSE, CUT_OFF, FINE, EXACT] = [0, 1, 2, 3, 4];

function numbersOf(part, terms) {
  return terms.flatMap((node) => (part.points || [{}]).map((point) => {
    const [{ value, error }, step] = [estimate(node, point), lastPlace(node)];
    const slack = step / 2 || estimate(node, point, true).error - error;
    return { value, noise: step ? error : error + COMPUTED * Math.abs(value), step, slack };
  }));
}

function valueOf(cell) {
  const [top, bottom = 1] = cell.split("/");
  return top / bottom;
}

function fitsOf(part, terms, cells, signs) {
  if (part.rule === "verdict") return [isSame([terms[0].text], cells) ? EXACT : OFF];
  const numbers = numbersOf(part, terms);
  if (!cells.length) return [numbers.some((each) => each.value) ? OFF : EXACT];
  if (cells.length !== numbers.length) return [OFF];
  const wanted = cells.map((cell, at) => valueOf(cell) * (signs[at] || 1));
  const orZeros = (given) => (given || cells.map(() => "0")).map(valueOf);
  const [within, origin] = [orZeros(part.within), orZeros(part.origin)];
  if (part.rule === "scale") {
    const moved = numbers.map((each, at) => ({ ...each, value: each.value - origin[at] }));
    return [fitOfDirection(moved, wanted.map((cell, at) => cell - origin[at]))];
  }
  if (part.rule === "expression") {
    const size = Math.max(...wanted.map(Math.abs));
    return [Math.min(...numbers.map((each, at) => fit(each, wanted[at], 0, size)))];
  }
  const places = part.rule === "set" ? nearestPlaces(numbers, wanted) : [...wanted.keys()];
  return places.map((at, box) => fit(numbers[box], wanted[at], within[at], Math.abs(wanted[at])));
}

function nearestPlaces(numbers, wanted) {
  const pairs = numbers.flatMap((each, box) => wanted.map((cell, at) => ({ gap: Math.abs(each.value - cell), box, at })));
  const places = numbers.map(() => -1);
  for (const { box, at } of pairs.sort((one, other) => one.gap - other.gap)) {
    if (places[box] < 0 && !places.includes(at)) places[box] = at;
  }
  return places;
}

function fit({ value, noise, step, slack }, wanted, within, size) {
  const gap = Math.abs(value - wanted) / TIE;
  if (gap <= Math.min(noise, MOST_NOISE * (size || 1))) return EXACT;
  if (!(slack > 0 && size < Infinity)) return OFF;
  const thirdFigure = size && Math.pow(10, Math.floor(Math.log10(size) + 1e-12) - 2);
  if (step === 1 && size >= (Number.isInteger(wanted) ? 1000 : 100)) slack = ([10 * thirdFigure, thirdFigure].find((place) => value % place === 0) || 1) / 2;
  const isRounding = gap <= slack;
  const isCutOff = Math.abs(value) < Math.abs(wanted) && gap < step / TIE ** 2;
  let isFine = isRounding && gap <= FINE_CALCULATION * size;
  if (within) {
    const isAShare = within === TWO_PLACES && size >= 0.1 && size < 1;
    isFine = isAShare && !isRounding ? gap <= thirdFigure / 2 || (isCutOff && gap <= thirdFigure) : gap <= within;
  } else if (step) {
    isFine = isRounding && gap <= thirdFigure / 2 && !(step === 1 && Number.isInteger(wanted));
  }
  if (isFine) return FINE;
  if (isCutOff && !within && step <= Math.min(thirdFigure, 0.1) * TIE) return CUT_OFF;
  const isOneDigit = step === 1 && Math.abs(value) < 10;
  return isRounding && gap <= (step ? NEAR : NEAR_CALCULATION) * size && !isOneDigit ? COARSE : OFF;
}

function fitOfDirection(numbers, wanted) {
  const pivot = wanted.reduce((best, cell, at) => (Math.abs(cell) > Math.abs(wanted[best]) ? at : best), 0);
  const [largest, size] = [numbers[pivot], Math.abs(numbers[pivot].value)];
  if (!wanted[pivot] || size <= largest.noise / MOST_NOISE) return OFF;
  const ratios = wanted.map((cell) => cell / wanted[pivot]);
  const gaps = numbers.map((each, at) => Math.abs(each.value - ratios[at] * largest.value) / TIE);
  const worst = Math.max(...gaps);
  if (worst <= COMPUTED * size) return EXACT;
  const slacks = numbers.map((each) => (each.step < 1 ? each.slack : 0));
  if (gaps.some((gap, at) => gap > slacks[at] + Math.abs(ratios[at]) * slacks[pivot] + COMPUTED * size)) return OFF;
  if (worst <= FINE_CALCULATION * size || 2 * Math.max(...slacks) * FINE_DIRECTION <= size * TIE) return FINE;
  return worst <= NEAR * size ? COARSE : OFF;
}
