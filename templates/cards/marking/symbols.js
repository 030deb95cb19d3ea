const UNSTATED_BASE = term("name", [], "base");
const SHORTEST_WORD = 3;
const LETTER_NAMES = [...Object.values(NOTATION.greek), ...Object.values(FORMULA_NOTATION.letters)];

function inFormulaSpelling(typed) {
  const text = FORMULA_NOTATION.spellings.reduce((plain, [, pattern, by]) => plain.replace(new RegExp(pattern, "g"), by), typed.normalize("NFD"));
  return inOneSpelling(Object.entries(FORMULA_NOTATION.letters).reduce((plain, [letter, name]) => plain.split(letter).join(name), text));
}

function lengthSpelt(spelling, text) {
  let [at, matched, extra] = [0, 0, 0];
  for (; matched < spelling.length || extra; at++) {
    if (at === text.length) return 0;
    if (text[at] === ")" && extra) extra--;
    else if (spelling[matched] === text[at]) matched++;
    else if (!matched || !" _(".includes(text[at])) return 0;
    else if (text[at] === "(") extra++;
  }
  return at;
}

function formulaTokens(text, vocabulary, conventions) {
  const tokens = [];
  for (let start = 0; start < text.length; ) {
    while (text[start] === " ") start++;
    const last = tokens[tokens.length - 1];
    if (text[start] === "_" && last && !["sum", "prod"].includes(last.node.kind)) throw unknownAt(text, last.start);
    const [kind, length, node = term("")] = formulaTokenAt(text, start, vocabulary, conventions);
    tokens.push({ kind, start, end: (start += length), node });
  }
  return tokens;
}

function unknownAt(text, at) {
  const start = /^[A-Za-z]{2}/.test(text.slice(at)) ? text.slice(0, at).replace(/[A-Za-z]+$/, "").length : at;
  return new Unclear(`“${/[A-Za-z]+(?: ?_ ?(?:\([^()]*\)|[A-Za-z0-9]*))?|./u.exec(text.slice(start))[0]}” is not known here.`);
}

function formulaTokenAt(text, at, vocabulary, conventions) {
  const rest = text.slice(at);
  const raised = /^\^ ?(?:\( ?(-?)([Tt]) ?\)|(-?)(T|t(?!heta|au|an)))/.exec(rest);
  if (raised) {
    const letter = raised[2] || raised[4];
    const isASymbol = vocabulary.symbols.some((symbol) => symbol.spellings.includes(letter));
    if (!isASymbol || (vocabulary.hasArrays && !conventions.allow(`^${letter} is a power`))) return ["'", raised[0].length, term(raised[1] || raised[3] ? "inv" : "")];
  }
  if (rest.startsWith("||") && !conventions.allow("|| is two bars")) return ["‖", 2];
  if ("'‖_=".includes(rest[0])) return [rest[0], 1];
  if (SIGNS.has(rest[0])) return [SIGNS.get(rest[0]), 1];
  const numeral = readNumeral(rest, conventions);
  if (numeral) return ["number", numeral.length, numeral.node];
  const words = wordsAt(rest, vocabulary);
  const whole = LETTER_NAMES.filter((name) => rest.startsWith(name)).map((name) => name.length);
  whole.push(...words.filter(([kind, , node]) => kind === "function" && node.kind !== "symbol").map((word) => word[1]));
  const least = Math.max(0, ...whole.filter((length) => length >= SHORTEST_WORD));
  const isAFactor = /^[A-Za-z](?:sin|cos|tan)/.test(rest);
  const fitting = words.filter((word) => word[1] >= least || isAFactor).sort((one, other) => other[1] - one[1]);
  if (!fitting.length) throw unknownAt(text, at);
  const [kind, length, node] = conventions.choose(fitting.map((word) => word[2].text || word[2].kind).join(" or "), fitting);
  if (node.kind !== "log") return [kind, length, node];
  const word = rest.slice(0, length).toLowerCase();
  const [base, more] = baseOf(word, rest.slice(length), word !== "log" ? conventions : new Conventions({}));
  return [kind, length + more, term("log", [more || word !== "log" ? base : UNSTATED_BASE])];
}

function wordsAt(rest, vocabulary) {
  const words = vocabulary.symbols.flatMap(({ name, spellings, isAFunction }) => {
    const lengths = [...new Set(spellings.map((spelling) => lengthSpelt(spelling, rest)))].filter(Boolean).sort((one, other) => one - other);
    return lengths.map((length) => [isAFunction ? "function" : "name", length, term("symbol", [], name)]);
  });
  const lowered = rest[0].toLowerCase() + rest.slice(1);
  for (const [functions, after] of [[NOTATION.functions, /^/], [FORMULA_NOTATION.functions, /^ ?\(/]]) {
    for (const [name, spellings] of Object.entries(functions)) {
      const found = spellings.filter((word) => lowered.startsWith(word) && after.test(lowered.slice(word.length)));
      words.push(...found.map((word) => ["function", word.length, term(name)]));
    }
  }
  const hasSigma = vocabulary.symbols.some((symbol) => symbol.name.startsWith("Σ"));
  const series = (hasSigma ? /^(?:sum|prod)/ : /^(?:sum|prod|Sigma)/).exec(lowered.startsWith("si") ? rest : lowered);
  if (series) words.push(["function", series[0].length, term(series[0] === "prod" ? "prod" : "sum")]);
  return [...words, ...Object.keys(CONSTANTS).filter((name) => rest.startsWith(name)).map((name) => ["name", name.length, term("name", [], name)])];
}
