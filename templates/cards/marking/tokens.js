const SIGNS = new Map([...[..."+-*/^()|%°!,"].map((sign) => [sign, sign]), ["·", "*"], [";", ","]]);

const wordsByVariables = new Map();

function knownWords(variables) {
  if (!wordsByVariables.has(String(variables))) wordsByVariables.set(String(variables), listWords(variables));
  return wordsByVariables.get(String(variables));
}

function listWords(variables) {
  const words = new Map(Object.entries(NOTATION.functions).flatMap(([name, spellings]) => spellings.map((each) => [each, term(name)])));
  NOTATION.words.numbers.forEach((word, count) => words.set(word, number(String(count))));
  for (const name of [...Object.keys(CONSTANTS), ...variables]) {
    const plain = inOneSpelling(name);
    for (const spelling of [plain, plain.replace(/[()]/g, ""), plain.replace(/[()_ ]/g, "")]) words.set(spelling, term("name", [], name));
  }
  return new Map([...words].sort(([one], [other]) => other.length - one.length));
}

function tokensOf(text, variables, conventions) {
  const [tokens, words] = [[], knownWords(variables)];
  for (let start = 0; start < text.length; ) {
    while (text[start] === " ") start++;
    const { kind, length, node } = tokenAt(text, start, words, conventions);
    tokens.push({ kind, start, end: (start += length), node });
  }
  return tokens;
}

function tokenAt(text, at, words, conventions) {
  const rest = text.slice(at);
  if (SIGNS.has(rest[0])) return { kind: SIGNS.get(rest[0]), length: 1 };
  const numeral = readNumeral(rest, conventions);
  if (numeral) return { kind: "number", ...numeral };
  const fitting = [...words.keys()].find((word) => rest.slice(0, word.length).toLowerCase() === word.toLowerCase());
  if (fitting) {
    const word = words.has(rest.slice(0, fitting.length)) ? rest.slice(0, fitting.length) : fitting;
    const node = words.get(word);
    if (node.kind !== "log") return { kind: ["name", "number"].includes(node.kind) ? node.kind : "function", length: word.length, node };
    const [base, length] = baseOf(word, rest.slice(word.length), conventions);
    return { kind: "function", length: word.length + length, node: term("log", [base]) };
  }
  if (/^[xX] ?(?:[0-9(]|sqrt)/.test(rest)) return { kind: "*", length: 1 };
  if (rest[0] === "±") throw new Unclear("With ± this is two values, and one is wanted.");
  const wholeWord = /^\p{L}/u.test(rest) && /\p{L}*$/u.exec(text.slice(0, at))[0] + /^\p{L}+/u.exec(rest)[0];
  throw new Unclear(`“${wholeWord || [...rest][0]}” is not known here.`);
}

function baseOf(name, after, conventions) {
  const found = /^(?:_\(([0-9]+|e)\)|_([0-9]+|e)|([0-9]+|e)(?= ?[(|]| [0-9a-z]))/.exec(after);
  const base = found ? found.slice(1).find(Boolean) : conventions.choose(name, NOTATION.bases[name]);
  return [base === "e" ? term("name", [], "e") : number(base), found ? found[0].length : 0];
}

function withCommasForSpaces(text, tokens, conventions) {
  return tokens.flatMap((token, at) => {
    const before = tokens[at - 1];
    const isASign = ["+", "-"].includes(token.kind) && text[token.end] !== " ";
    const opens = isASign || ["number", "name", "function", "("].includes(token.kind);
    const isBetween = before && before.end < token.start && ["number", "name", ")", "%"].includes(before.kind) && opens;
    const parts = isBetween && conventions.choose(`a space parts entries, before ${token.kind === "("}`, [true, false]);
    return parts ? [{ kind: ",", start: before.end, end: token.start }, token] : [token];
  });
}
