const STATUS_OF = ["wrong", "close", "right", "right", "right"]; // by fit

class PartAnswer {
  constructor(part, texts, mistakes) {
    Object.assign(this, { part, signs: [], mistakes: mistakes.filter((mistake) => mistake.name === part.name) });
    this.isEmpty = texts.every((text) => isWordFor("nothing", inOneSpelling(text)));
    const read = this.isEmpty ? [] : orUnclear(() => readingsOf(part, texts));
    [this.readings, this.unclear] = read instanceof Unclear ? [[], read.message] : [read, ""];
  }

  fits(reading, cells = this.part.cells) {
    return fitsOf(this.part, reading.terms, cells, this.signs);
  }

  unmarked(status, remark = "") {
    return { name: this.part.name, status, message: "", remark, terms: [], boxes: [] };
  }

  marked(status, reading, message = "") {
    const other = reading === this.readings[0] ? "" : "This can be read in more than one way. It was read as shown.";
    const remark = reading.unchecked ? `“${reading.unchecked}” was not checked.` : other;
    return { ...this.unmarked(status, remark), message, terms: reading.terms, boxes: this.fits(reading).map((each) => STATUS_OF[each]) };
  }

  ifItFits(least, cells, status, message) {
    const reading = this.readings.find((each) => (status !== "wrong" || !each.isConverted) && Math.min(...this.fits(each, cells)) >= least);
    return reading && this.marked(status, reading, message);
  }

  ifAMistakeFits(least) {
    return this.mistakes.map(({ cells, message }) => this.ifItFits(least, cells, "wrong", message)).find(Boolean);
  }

  get checkedReadings() {
    return this.readings.filter((reading) => !reading.unchecked);
  }
}

const MARKING_STEPS = {
  leftEmpty: (answer) => answer.isEmpty && answer.unmarked(answer.part.cells.length ? "blank" : "right"),
  notUnderstood: (answer) => answer.unclear && answer.unmarked("unreadable", answer.unclear),
  exactlyRight: (answer) => answer.ifItFits(EXACT, answer.part.cells, "right"),
  exactlyAKnownMistake: (answer) => answer.ifAMistakeFits(EXACT),
  couldBeEither: (answer) =>
    answer.ifItFits(FINE, answer.part.cells) && answer.ifAMistakeFits(FINE) &&
    answer.unmarked("unreadable", "Give more figures. Rounded so, the answer and a known mistake look the same."),
  roundedAsAsked: (answer) => answer.ifItFits(FINE, answer.part.cells, "right"),
  aKnownMistakeRounded: (answer) => answer.ifAMistakeFits(FINE) || answer.ifAMistakeFits(COARSE),
  cutOffLate: (answer) => answer.ifItFits(CUT_OFF, answer.part.cells, "right"),
  roundedTooCoarsely: (answer) => answer.ifItFits(COARSE, answer.part.cells, "close"),
  hangsOnWhatIsUnchecked: (answer) =>
    !answer.checkedReadings.length && answer.unmarked("unreadable", `Give the number alone, without “${answer.readings[0].unchecked}”.`),
};

function mark(key, typed) {
  const answers = key.parts.map((part) => new PartAnswer(part, typed[part.name] || [], key.mistakes));
  const factors = answers.filter((answer) => answer.part.rule === "signs");
  if (factors.length === 2) takeOverSigns(...factors);
  return answers.map((answer) => Object.values(MARKING_STEPS).reduce((found, step) => found || step(answer), null) || wrong(answer));
}

const sumOf = (values) => values.reduce((total, value) => total + value, 0);

function wrong(answer) {
  const better = (best, reading) => (sumOf(answer.fits(reading)) > sumOf(answer.fits(best)) ? reading : best);
  return answer.marked("wrong", answer.checkedReadings.reduce(better));
}

function takeOverSigns(q, r) {
  const [column, row] = [(at) => at % q.part.columns, (at) => Math.floor(at / q.part.columns)];
  const agreement = ({ part, readings }, line, k) => {
    const numbers = readings.length ? numbersOf(part, readings[0].terms) : [];
    return sumOf(numbers.map((each, at) => (line(at) === k ? each.value * valueOf(part.cells[at]) : 0)));
  };
  const flip = (k) => ((agreement(q, column, k) || agreement(r, row, k)) < 0 ? -1 : 1);
  q.signs = q.part.cells.map((_, at) => flip(column(at)));
  r.signs = r.part.cells.map((_, at) => flip(row(at)));
}

function overall(key, marks) {
  const statuses = marks.filter((each, at) => key.parts[at].cells.length || each.status !== "right").map((each) => each.status);
  if (statuses.every((status) => status === "blank")) return "blank";
  const worst = ["wrong", "unreadable", "blank", "close", "right"].find((status) => statuses.includes(status));
  return worst === "blank" ? "wrong" : worst;
}
