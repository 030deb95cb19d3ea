"""Notes and helpers that the tests of mock exams share."""

import json

from tests.support.commands import run

STOPPING = r"""## Derivation of the stopping distance

### Step 1: Write the energy balance
$$\frac{1}{2} m v^2 = \mu m g s$$

### Step 2: Cancel the mass
$$\frac{1}{2} v^2 = \mu g s$$

### Step 3: Solve for the distance
$$s = \frac{v^2}{2 \mu g}$$
"""
DOUBLING = "```drill\npick a = 2..90\nanswer s = 2a\ncheck s - a = a\nQ: Double $<<a>>$.\n```\n"


def numbered_cards(name, many):
    return "".join(f"What is {name} {n}? :: It is the part with the number {n}.\n\n" for n in range(1, many + 1))


def listed(folder, *arguments):
    """Writes `exam.html` and its solutions into the folder, and returns their questions."""
    done = run("exam", *arguments, "--json", "-o", folder / "exam.html")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def body_of(path):
    return path.read_text(encoding="utf-8").partition("<main")[2].partition("</main>")[0]
