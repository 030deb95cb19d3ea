import json

from tests.support.commands import run
from tests.support.vault import copy_read_example


def titles(output):
    return [line.partition("  (")[0] for line in output.splitlines() if line.endswith(")") and "  (" in line]


def test_several_kinds_are_mixed_and_scored():
    asked = ("drill", "rank,cost", "bayes", "--count", 3, "--seed", 5)
    order = titles(run(*asked, input="").stdout)
    assert len(order) == 9 and all(len({*order[start : start + 3]}) == 3 for start in (0, 3, 6))
    answers = {}
    for drill in json.loads(run(*asked, "--json").stdout):
        answers.setdefault(drill["kind"], []).extend(drill["answer"].values())
    typed = [answers["rank"].pop(0) if "rank" in title else "" if "Bayes" in title else "-7" for title in order]
    score = run(*asked, input="\n".join(typed)).stdout.splitlines()[-2:]
    assert score == ["3 of 6 right, and 3 passed over.", f"  Missed: {max(order, key=lambda t: 'cost' in t)} (3 times)"]


def test_within_a_limit_each_that_was_named_is_asked(vault):
    vault.write("Note.md", "```drill\nuse svd\nuse entropy\nuse bayes\n```")
    order = " ".join(titles(run("drill", "rank", "qr", vault.root, "--limit", 3, "--seed", 1, input="").stdout))
    assert "rank" in order.lower() and "QR" in order


def test_a_folder_is_asked_easiest_first_and_up_to_a_limit(vault):
    copy_read_example(vault.root)
    order = titles(run("drill", vault.root / "Regression", "--limit", 12, "--seed", 1, input="").stdout)
    levels = [title[-1] if "level" in title else "1" for title in order]
    assert len(set(order)) == 12 and levels == sorted(levels) and len(set(levels)) == 3


def test_a_note_gives_the_kinds_that_it_teaches_though_they_stand_beside_another(vault):
    for name in ("Bayes' theorem", "Revision"):
        vault.write(f"{name}.md", "Why? :: So\n\n## Bayes' rule\n\n$$P(A|B) = \\frac{P(B|A) P(A)}{P(B)}$$")
    vault.build(drills="auto")
    drills = json.loads(run("drill", vault.root / "Revision.md", "--level", 2, "--json").stdout)
    assert [(each["kind"], each["level"]) for each in drills if each["kind"] != "Revision"] == [("bayes", 2)]
