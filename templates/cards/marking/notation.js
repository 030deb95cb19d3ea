const REPLACEMENTS = [
  ...Object.entries(NOTATION.same_as).flatMap(([sign, others]) => others.map((other) => [other, sign])),
  ...[...NOTATION.zeros].flatMap((zero) => [..."0123456789"].map((digit) => [String.fromCharCode(zero.charCodeAt(0) + Number(digit)), digit])),
  ...Object.entries(NOTATION.greek),
];

function inOneSpelling(typed) {
  const text = typed
    .replace(/[⁰¹²³⁴-⁹⁺⁻ⁿˣᵀ]+/g, "^($&)")
    .replace(/[₀-₉]+/g, "_($&)")
    .replace(/([0-9]?) ?([¼-¾⅐-⅞])/g, (_, whole, part) => (whole ? `${whole} ${part}` : ` (${part})`))
    .normalize("NFKC")
    .replace(/^(\p{L}[^:]*[^ :]|\p{L}): /u, "$1=");
  return REPLACEMENTS.reduce((plain, [other, sign]) => (plain.includes(other) ? plain.split(other).join(sign) : plain), text).replace(/\s+/g, " ").trim();
}

const isWordFor = (meaning, text) => NOTATION.words[meaning].includes(text.toLowerCase().replace(/[.!]+$/, ""));
