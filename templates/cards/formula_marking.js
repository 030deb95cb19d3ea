// Marks a typed formula, with the reader of marking.js. Up to points.js, each file is the twin of a module in drills/marking.
const NOTATION = <% include "notation.json" %>;
const FORMULA_NOTATION = <% include "formula_notation.json" %>;

<% for name in "notation formula conventions numerals tokens parser symbols formula_parser matrices points formula_key suppositions slips formula_marks".split() %>
<% include "marking/" ~ name ~ ".js" %>

<% endfor %>
