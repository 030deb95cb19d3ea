const FACTOR = /([^ *·./^()0-9+-]+)\^?\(?(-?[0-9])?\)?/g;
const UNIT = new RegExp(`^(?: 1(?=/))?(?:[ *·./(]*${FACTOR.source}(?![^ *·./)]))+\\)?$`);
const UNIT_SPELLINGS = new Map(NOTATION.prefixes.flatMap(([prefix, tens]) =>
  Object.entries(NOTATION.units).flatMap(([meaning, names]) => names.map((name) => [prefix + name, [tens, meaning]]))));

// Adds the unit's powers, so many times, to those that there are.
function addPowers(powers, unit, times) {
  const add = (base, power) => powers.set(base, (powers.get(base) || 0) + power);
  for (const factor of unit.matchAll(FACTOR)) {
    const name = [...factor[1]].length > 4 ? factor[1].toLowerCase().replace(/s$/, "") : factor[1];
    const power = times * (factor[2] || 1) * (unit.slice(0, factor.index).includes("/") ? -1 : 1);
    const [tens, meaning] = UNIT_SPELLINGS.get(name) || [0, name];
    add("10", tens * power);
    if (/^\p{L}+$/u.test(meaning) || meaning === name) add(meaning, power);
    else addPowers(powers, meaning, power);
  }
  return powers;
}

function trailingUnit(text, wanted) {
  for (const { index } of text.matchAll(/[0-9)](?![0-9])| /g)) {
    const unit = text.slice(index + 1);
    if (!UNIT.test(unit)) continue;
    const powers = addPowers(new Map(), unit, 1);
    const isKnown = [...powers.keys()].every((base) => base === "10" || UNIT_SPELLINGS.has(base));
    const tens = addPowers(powers, inOneSpelling(wanted), -1).get("10");
    powers.delete("10");
    if (wanted ? ![...powers.values()].some(Boolean) : isKnown) return { start: index + 1, tens };
    if (isKnown) throw new Unclear(`Give the answer in ${wanted}.`);
  }
  return null;
}
