"""Notes with a derivation or a proof, which several tests share."""

STEPS = r"""The cost of a guess $c$ is:
$$J = (c - a)^2 + (c - b)^2$$
## Derivation
### Step 1: Expand the squares
$$J = 2c^2 - 2(a + b)c + a^2 + b^2$$
**Why this step?** It sorts the powers.
### Step 2: Differentiate
$$\frac{dJ}{dc} = 4c - 2(a + b)$$
### Step 3: Set it to zero
$$4c = 2(a + b)$$

> [!formula] The midpoint
> $$c = \frac{a + b}{2}$$
"""
THEOREM = "> [!theorem] Odd squares\n> If $n$ is odd, then $n^2$ is odd.\n\n"
PROOF = """> [!proof]
> Write $n = 2k + 1$ for an integer $k$. Since $n^2 = 4k^2 + 4k + 1$, the square is one more than an even number.
> That number is $2(2k^2 + 2k)$. Hence $n^2$ is odd."""


def aligned(*rows):
    return "$$\\begin{align}" + " \\\\ ".join(rows) + "\\end{align}$$"
