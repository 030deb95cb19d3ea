"""The spellings that mean the same in a formula, and those that mean nothing."""

import unicodedata

GREEK = frozenset(
    "\\" + name
    for name in """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho
    varrho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega ell hbar
    infty""".split()
)
VECTOR_MARKS = frozenset("\\" + name for name in "vec overrightarrow mathbf boldsymbol bm pmb underline".split())
DECORATIONS = VECTOR_MARKS | {
    "\\" + name for name in "hat widehat bar overline tilde widetilde dot ddot mathcal mathsf mathit mathbb".split()
}
TEXT_COMMANDS = frozenset("\\" + name for name in "text textrm textit textbf mathrm mbox operatorname".split())
IGNORED = frozenset(
    "\\" + name
    for name in """displaystyle textstyle limits nolimits boxed nonumber notag small large Large LARGE huge Huge rm
    big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr middle space , ; : ! > $""".split()
) | {"~", "€", "£"}
IGNORED_WITH_ARGUMENT = frozenset(
    "\\" + name for name in "tag label color textcolor hspace vspace phantom hphantom vphantom require".split()
)
# These are known without a backslash too: anywhere in a run of letters, or only before a bracket.
SPELLED_ANYWHERE = "arcsin arccos arctan sinh cosh tanh sin cos tan cot sec csc exp log ln".split()
SPELLED_BEFORE_A_BRACKET = frozenset("det tr trace rank gcd min max sqrt var cov pr re im".split())
SHORT_WORDS = frozenset("and und for mit".split())
SAME_AS = {
    alias: name
    for name, aliases in {
        r"\frac": r"\dfrac \tfrac \cfrac",
        r"\binom": r"\dbinom \tbinom",
        r"\|": r"\Vert ‖ ∥",
        "|": r"\vert \mid ∣",
        "-": "− – ‐",
        r"\cdot": r"· ⋅ ∙ * \ast ∗",
        r"\times": "×",
        "/": r"\div ÷ ∕",
        "T": r"\top \intercal ⊤",
        "'": r"′ ’",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "<": r"\lt",
        ">": r"\gt",
        r"\le": r"\leq \leqslant ≤",
        r"\ge": r"\geq \geqslant ≥",
        r"\ne": r"\neq ≠",
        r"\approx": r"≈ \simeq \approxeq",
        r"\coloneqq": r"≔ \triangleq \doteq \equiv ≡",
        r"\implies": r"\Rightarrow \Longrightarrow \therefore \rightarrow \longrightarrow \to ⇒ ⟹ → ∴",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow \leftrightarrow ⇔ ⟺",
        r"\quad": r"\qquad",
        r"\\": r"\cr \newline",
        r"\in": "∈",
        r"\cap": r"∩ \land \wedge",
        r"\cup": r"∪ \lor \vee",
        r"\neg": r"¬ \lnot",
        r"\sqrt": "√",
        r"\sum": "∑",
        r"\prod": "∏",
        r"\int": "∫",
        r"\partial": "∂",
        r"\nabla": "∇",
        r"\infty": "∞",
        r"\circ": "∘",
        r"\degree": "°",
        r"\dots": r"\ldots \cdots …",
    }.items()
    for alias in aliases.split()
}
for _code in (*range(0x391, 0x3AA), *range(0x3B1, 0x3CA)):
    _name = unicodedata.name(chr(_code), "").rpartition(" ")[2].replace("LAMDA", "LAMBDA")
    if (_command := "\\" + (_name.lower() if _code > 0x3B0 else _name.title())) in GREEK:
        SAME_AS[chr(_code)] = _command
