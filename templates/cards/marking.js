// Marks a typed answer. Each of these files is the twin of a module in drills/marking, which has the explanations.
// An older iPhone fails on the whole script if a pattern in it looks behind, so none does.
const NOTATION = <% include "notation.json" %>;

<% for name in "notation formula conventions numerals tokens parser units readings comparing marker".split() %>
<% include "marking/" ~ name ~ ".js" %>

<% endfor %>
