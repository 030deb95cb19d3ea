// Marks a typed formula. It is Right if it equals the answer at every hidden point, and Wrong only if nothing that the
// note or custom allows would make it equal. In between, we say that we cannot tell.
const LONGEST_FORMULA = 300;
const verdict = (status, message = "") => ({ status, message });
const unsure = (message) => verdict("unsure", message);

// The sides of what was typed, each with its readings or with why it has none. It never depends on the answer's value.
function sidesTyped(key, typed) {
  const whole = inFormulaSpelling(typed).replace(/^ ?=|= ?$/g, "");
  const text = typed.trim().startsWith("\\boxed") ? whole.replace(/^[(](.*)[)]$/, "$1") : whole;
  if (text.length > LONGEST_FORMULA) return [{ text, readings: [], unclear: "This is too long." }];
  let depth = 0;
  const cut = text.replace(/[()=]/g, (sign) => ((depth += "(".includes(sign) - ")".includes(sign)) <= 0 && sign === "=" ? "\n" : sign));
  return cut.split("\n").map((piece) => {
    let tries = 0;
    const side = { text: piece.trim(), isLeft: key.left.spellings.includes(piece.replace(/[ _()]/g, "")), readings: [], unclear: "" };
    const read = orUnclear(() => underEachConvention((conventions) => (tries++, parseFormula(side.text, key.vocabulary, conventions))));
    if (read instanceof Unclear) return { ...side, unclear: read.message };
    const isLeft = side.isLeft || read.some((reading) => key.left.node && skeleton(reading) === skeleton(key.left.node));
    return { ...side, isLeft, readings: read, isCutShort: tries >= MOST_TRIES };
  });
}

// A left side that cannot be read keeps nothing from being marked.
function whatIsUnclear(key, sides) {
  const unread = sides.find((side, at) => side.unclear && !side.isLeft && (at || sides.length === 1));
  return unread ? unread.unclear : key.left.isNeeded && sides.length === 1 ? "Type the whole equation, with its = sign." : "";
}

// The same for any order of terms and factors, and for any brackets and signs of multiplication.
function ingredients(node) {
  const counted = partsOf(node).filter((part) => !["()", "*", "·", "/", "negative"].includes(part.kind) && !isSame(part, ONE));
  return counted.map((part) => (part.kind === "-" ? "+" : part.text || part.kind)).sort().join(" ");
}

const skeleton = (node) => (node.kind === "()" ? skeleton(node.operands[0]) : isProduct(node) ? node.operands.map(skeleton).join(" ") : `${node.kind}${node.text}(${node.operands.map(skeleton)})`);

function isRetyped(key, typed) {
  if (key.answers.some(({ node }) => skeleton(node) === skeleton(typed))) return false;
  const isReordered = (shown) => !key.answers.some(({ node }) => ingredients(node) === ingredients(shown)) && ingredients(shown) === ingredients(typed) && areEqual(typed, shown, key.setting);
  return [...key.shown, key.left.node].some((shown) => shown && (skeleton(shown) === skeleton(typed) || isReordered(shown)));
}

// One reading of what was typed, beside one right side of the card.
class Attempt {
  constructor(key, typed, { node, isFirm }) {
    Object.assign(this, { key, typed, answer: node, isFirm, setting: plainSetting(key, typed, node) });
    this.foreign = symbolsOf(typed).filter((name) => !symbolsOf(node).includes(name) && !isSame(key.setting.shapes.get(name), [1, 1]));
  }

  get pairs() {
    return (this.knownPairs = this.knownPairs || [...pairsOfValues(this.typed, this.answer, this.setting)]);
  }

  get suppositions() {
    return (this.knownSuppositions = this.knownSuppositions || suppositions(this.key, this.typed, this.answer));
  }

  // The words for the least that must be supposed to make the two equal, or undefined.
  equalIf(typed, answer = this.answer) {
    return (this.suppositions.find(([, setting]) => areEqual(typed, answer, setting)) || [])[0];
  }

  get slip() {
    const given = [this.typed, this.answer, this.setting];
    return slipIn(...given) || lostSymbol(...given);
  }

  unsure(why) {
    return unsure([why, this.slip && `Otherwise: ${this.slip}`].filter(Boolean).join(" "));
  }
}

const limitsIn = (node) => partsOf(node).filter((part) => ["sum", "prod"].includes(part.kind)).map((part) => String(part.operands.slice(1).map(skeleton)));
const callsIn = (node) => [...new Set(partsOf(node).filter((part) => part.kind === "apply").map(skeleton))].sort();

// Each is tried on every reading before the next.
const STEPS_IF_EQUAL = {
  equal({ key, typed, answer, setting }) {
    const sure = key.definitions.filter((each) => each.isSure);
    // What is one slip away from the answer, and equal to it only by a definition, may be so by chance.
    const isSubstituted = () => sure.length && areEqual(typed, answer, { ...setting, definitions: sure }) && !slipIn(typed, answer, setting);
    if (!(areEqual(typed, answer, setting) || isSubstituted())) return null;
    const needsArrays = !key.vocabulary.hasArrays && holds(typed, "transpose", "det", "tr");
    return needsArrays ? unsure("It is right if the symbols are numbers. The note does not show their shapes.") : verdict("right");
  },
  equalIfMoreIsSupposed(attempt) {
    const words = attempt.equalIf(attempt.typed);
    return words && attempt.unsure(`It is right if ${words}.`);
  },
};

// The first that gives a mark decides.
const STEPS_IF_DIFFERENT = {
  rowForAColumn: (attempt) =>
    attempt.key.vocabulary.hasArrays && isVector(valueAt(attempt.answer, attempt.setting, attempt.key.check[0])) &&
    attempt.equalIf(term("transpose", [attempt.typed])) !== undefined && unsure("It is the transpose of the answer, which some write as a row and some as a column."),
  givenElsewhere: (attempt) =>
    attempt.key.others.some((other) => attempt.equalIf(attempt.typed, other) !== undefined) && unsure("The note gives this too, but in another place."),
  bracketsLeftOut: ({ typed, answer, setting }) =>
    withOtherBrackets(typed).some((other) => areEqual(other, answer, setting)) && unsure("It is right with brackets around all of a divisor, an exponent or a sum's terms. Without them, it reads as shown."),
  otherSymbols: ({ foreign }) => foreign.length > 0 && unsure(`The answer is not written with ${foreign.join(" or ")}.`),
  roundedNumber: ({ typed, answer }) =>
    partsOf(typed).some((part) => part.kind === "number" && /[0-9]{3}|[1-9].*\.|\.0*[1-9][0-9]|\.3|e|^90$/.test(part.text) && !partsOf(answer).some((each) => isSame(each, part))) &&
    unsure("It has a number that may be rounded, or stand for a symbol."),
  noValue: ({ pairs }) => pairs.length < LEAST_POINTS && !pairs.includes(null) && unsure("It has no value that we can work out where the answer has one."),
  equalInPlaces({ pairs, setting }) {
    const count = pairs.filter((pair) => pair && areClose(...pair)).length;
    // Small whole numbers often agree by chance.
    return count > (setting.counts.length ? pairs.length / 3 : 0) && unsure("It equals the answer for some values of the symbols, and not for others.");
  },
  shapesDoNotFit: (attempt) =>
    attempt.suppositions.every(([, setting]) => [...pairsOfValues(attempt.typed, attempt.answer, setting)].includes(null)) &&
    verdict("wrong", attempt.slip || "The shapes do not fit."),
  multipleOfTheAnswer({ typed, answer, setting }) {
    const message = wrongFactor(typed, answer, setting);
    return message && verdict("wrong", message);
  },
  symbolsAreTied: (attempt) => !attempt.isFirm && attempt.unsure("It differs from the answer, unless it uses a relation between the symbols."),
  lawOfAFunction(attempt) {
    const isDefined = (name) => attempt.key.definitions.some((each) => each.isSure && each.name === name);
    const hasUnknown = partsOf(attempt.answer).some((part) => part.kind === "apply" && !isDefined(part.operands[0].text));
    return hasUnknown && !isSame(callsIn(attempt.typed), callsIn(attempt.answer)) && attempt.unsure("It differs from the answer, unless it uses a law of one of the functions.");
  },
  otherLimits: (attempt) => !limitsIn(attempt.typed).every((each) => limitsIn(attempt.answer).includes(each)) && unsure("Its sum has other limits than the answer's."),
  fewerSymbols(attempt) {
    const lacking = symbolsOf(attempt.answer).filter((name) => !symbolsOf(attempt.typed).includes(name));
    return lacking.length > 0 && !attempt.slip && unsure(`The answer also has ${lacking.join(" and ")}.`);
  },
  different: (attempt) => verdict("wrong", attempt.slip),
};

const firstOf = (marks, ...statuses) => statuses.map((status) => marks.find((each) => each.status === status)).find(Boolean);

function markSide(key, side) {
  const withReading = (reading, found) => found && { ...found, reading };
  const retyped = side.readings.find((reading) => isRetyped(key, reading));
  if (retyped) return withReading(retyped, verdict("retyped", "That is what the question gives."));
  const attempts = side.readings.flatMap((reading) => key.answers.map((answer) => new Attempt(key, reading, answer)));
  for (const step of Object.values(STEPS_IF_EQUAL)) {
    const equal = attempts.map((attempt) => withReading(attempt.typed, step(attempt))).filter(Boolean);
    if (equal.length) return firstOf(equal, "right", "unsure");
  }
  if (side.isCutShort) return unsure("It can be read in too many ways. Use more brackets.");
  // Of several right sides, those count that have all the symbols which were typed, and of these the firm ones.
  const rank = (attempt) => (attempt.foreign.length ? 0 : attempt.isFirm ? 2 : 1);
  const counts = (attempt) => !attempts.some((other) => other.typed === attempt.typed && rank(other) > rank(attempt));
  const marks = [];
  for (const attempt of attempts.filter(counts)) {
    const found = withReading(attempt.typed, Object.values(STEPS_IF_DIFFERENT).reduce((earlier, step) => earlier || step(attempt), null));
    if (found.status === "unsure") return found;
    marks.push(found);
  }
  return marks.find((each) => each.message) || marks[0];
}

const isZero = (node) => isSame(node, number("0"));
const difference = (one, other) => (isZero(one) ? other : isZero(other) ? one : term("-", [one, other]));

// As F/m = a for F = ma, or with both sides doubled.
function isRearranged({ left, answers, setting }, one, other) {
  if (!left.node || areEqual(one, other, setting)) return false;
  return answers.some(({ node }) => {
    if (left.node.kind !== "symbol") return factorBetween(difference(one, other), difference(left.node, node), setting);
    const definitions = [{ name: left.node.text, parameters: [], body: node }];
    return !symbolsOf(node).includes(left.node.text) && areEqual(one, other, { ...setting, definitions });
  });
}

// An equation that does not open with the card's left side.
function markEquation(key, sides, marks) {
  const [first, last] = [sides[0], sides[sides.length - 1]];
  const isGiven = (side) => side.readings.some((reading) => key.shown.some((shown) => skeleton(shown) === skeleton(reading)) || isZero(reading));
  if (sides.every(isGiven)) return verdict("retyped", "That is what the question gives.");
  if (sides.length === 2 && first.readings.some((one) => last.readings.some((other) => isRearranged(key, one, other)))) return verdict("right");
  const isRight = marks[marks.length - 1].status === "right";
  return unsure(isRight ? "Its right side is the answer's, but its left side is not." : "It has another left side than the answer, and may yet say the same.");
}

// The status is "right", "wrong", "unsure", "retyped", "unreadable" or "blank".
function markFormula(key, typed) {
  if (!typed.trim()) return { ...verdict("blank"), sides: [] };
  const sides = sidesTyped(key, typed);
  const unclear = whatIsUnclear(key, sides);
  if (unclear) return { ...verdict("unreadable", unclear), sides };
  return { ...(withinLimit(() => markSides(key, sides)) || unsure("It takes too long to work out.")), sides };
}

function markSides(key, sides) {
  // The left side is known without its brackets, in which alone the answer may differ from it.
  const isAnswer = (side) => side.readings.some((reading) => key.answers.some(({ node }) => skeleton(node) === skeleton(reading)));
  const isLeft = (side, at) => at === sides.findIndex((each) => each.isLeft && !isAnswer(each));
  const rights = sides.filter((side, at) => !isLeft(side, at) && (side.readings.length || !side.isLeft));
  const marks = rights.map((side) => (side.readings.length ? Object.assign(side, markSide(key, side)) : unsure("")));
  const hasLeft = rights.length < sides.length;
  const isAChain = hasLeft || marks.every((each) => ["right", "retyped"].includes(each.status)) || sides.length === 1 || (!key.left.spellings.length && sides[0].readings.length);
  const isAnEquation = !isAChain || (!hasLeft && sides.length > 1 && key.left.isNeeded);
  const { status, message } = isAnEquation ? markEquation(key, sides, marks) : firstOf(marks, "wrong", "unsure", "right", "retyped") || verdict("retyped", "That is only the left side.");
  return verdict(status, message);
}
