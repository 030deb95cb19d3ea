"""A note with slips, and short ways to decide on its findings."""

from drillbook.build import correcting

SQUARE = r"""# Completing the square

We expand the square of a sum, and then tidy up.

$$
\begin{align}
(a+b)^2 - b^2 &= (a+b)(a+b) - b^2 \\
&= a^2 + 2ab + b^2 - b^2 \\
&= a^2 - 2ab
\end{align}
$$

That is all that we need for the next section.

What is seven times eight? :: $7 \cdot 8 = 54$
"""
PRODUCT = "What is seven times eight? :: $7 \\cdot 8 = 54$\n"


def findings(vault):
    return [problem for problem in vault.plan().problems if problem.written]


def finding(vault, words=""):
    [found] = [problem for problem in findings(vault) if words in problem.written]
    return found


def take(vault, words=""):
    name = finding(vault, words).id
    correcting.take_corrections(vault.plan(), [name])
    return name


def correct_to(vault, tex, words=""):
    return correcting.correct_to(vault.plan(), finding(vault, words).id, tex)


def backs(vault):
    return [card.back for card in vault.cards(kind="basic")]
