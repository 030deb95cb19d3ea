"""Asks Anki's own MathJax which commands and environments it knows."""

NAMES = r"""() => {
  const tex = MathJax.startup.input[0];
  const names = new Set();
  const add = (map, prefix) => map.map && [...map.map.keys()].forEach((name) => names.add(prefix + name));
  for (const [kind, prefix] of [["macro", "\\"], ["environment", ""], ["delimiter", ""]]) {
    for (const { item } of tex.parseOptions.handlers.get(kind)._configuration) add(item, prefix);
  }
  return [...names].filter((name) => /^(\\\S+|[A-Za-z]+\*?)$/.test(name)).sort();
}"""
