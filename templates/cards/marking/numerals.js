const fraction = (top, bottom) => term("/", [number(String(top)), number(String(bottom))]);

// Each form has a pattern, and makes a term of what the pattern found.
const NUMERALS = [
  {
    name: "mixed_number",
    pattern: /^([0-9]+) ([1-9][0-9]*)\/([0-9]+)(?![0-9^]|\.[0-9])/,
    read: (whole, top, bottom) => BigInt(top) < BigInt(bottom) && term("()", [term("mixed", [number(whole), fraction(top, BigInt(bottom))])]),
  },
  {
    name: "decimal",
    pattern: /^(?![,'])([0-9]*)[.,']([0-9]+)(?![0-9]|\.[0-9])(?:\.\.+)?/,
    read: (whole, places) => number(`${whole || 0}.${places}`),
  },
  {
    name: "recurring_decimal",
    pattern: /^([0-9]+)[.,]([0-9]*?)(?:\(([0-9]+)\)|([0-9]+?)\4+\.\.+|((?:[0-9][\u0304\u0305\u0307])+))/,
    read(whole, places, ...periods) {
      const [start, period] = [whole + places, periods.find(Boolean).replace(/[^0-9]/g, "")];
      return term("()", [fraction(BigInt(start + period) - BigInt(start), "9".repeat(period.length) + "0".repeat(places.length))]);
    },
  },
  {
    name: "places_in_threes",
    pattern: /^([0-9]+)[.,]((?:[0-9]{3} )+[0-9]{1,3})(?![0-9]|\.[0-9])/,
    read: (whole, places) => number(`${whole}.${places.replace(/ /g, "")}`),
  },
  {
    name: "grouped_in_thousands",
    pattern: /^([1-9][0-9]{0,2}(?=([,.' _]))(?:\2[0-9]{2})*(?:\2[0-9]{3})+)(?![0-9])(?:(?!\2)[.,]([0-9]+))?/,
    read: (whole, separator, places) => number(whole.split(separator).join("") + (places ? "." + places : "")),
  },
  { name: "whole_number", pattern: /^(?!0·)([0-9]+)(?![0-9]|\.[0-9])/, read: number },
  {
    name: "raised_decimal_point",
    pattern: /^([0-9]+)·(?!10\^)([0-9]+)(?![0-9]|\.[0-9])/,
    read: (whole, places) => number(`${whole}.${places}`),
  },
];

function readNumeral(text, conventions) {
  const fitting = NUMERALS.flatMap(({ name, pattern, read }) => {
    const found = pattern.exec(text);
    const node = found && read(...found.slice(1));
    return node ? [{ name, node, length: found[0].length }] : [];
  });
  if (!fitting.length) return null;
  const separator = text.replace(/^[0-9]+/, "").slice(0, 1);
  const numeral = conventions.choose(`${separator} in ${fitting.map((form) => form.name).join(" or ")}`, fitting);
  const power = /^ ?[eE] ?([+-]?[0-9]{1,3})(?![0-9])/.exec(text.slice(numeral.length));
  if (numeral.node.kind !== "number" || !power) return numeral;
  if (/^(?!1e)[0-9]+ ?e ?[+-]/.test(text) && conventions.allow("2e+1 is a sum")) return numeral;
  return { node: number(`${numeral.node.text}e${Number(power[1])}`), length: numeral.length + power[0].length };
}
