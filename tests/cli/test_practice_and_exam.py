import json

import pytest

from tests.support.browser import FAILURES
from tests.support.commands import run
from tests.support.vault import copy_read_example

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
BLOCK = "```drill\npick a = 2..90\nanswer s = 2a\ncheck s - a = a\nQ: Double $<<a>>$. </script><b> ![[dot.svg]]\n```"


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


@pytest.fixture
def page(chromium):
    page = chromium.new_page()
    page.route(lambda url: not url.startswith("file:"), lambda route: route.abort())
    yield page
    page.context.close()


def opened(page, path):
    page.goto(path.as_uri())
    page.evaluate("MathJax.startup.promise.then(() => true)")
    assert page.locator("main").evaluate(FAILURES) == []
    return page.locator(".question").all_text_contents()


def test_an_exam_covers_the_notes_with_fresh_numbers_and_keeps_its_solutions_apart(vault, tmp_path, page):
    copy_read_example(vault.root)
    before = sorted(vault.root.rglob("*"))
    for flags in (("--seed", 3), ("-o", "again.html", "--seed", 3), ("-o", "fresh.html")):
        assert run("exam", vault.root, "--count", 12, *flags, cwd=tmp_path).returncode == 0
    paper = tmp_path / "output" / "exam.html"
    questions = opened(page, paper)
    assert len(set(questions)) == 12 and page.locator(".solution, .result").count() == 0
    assert page.locator("mjx-container svg").count() > 12 and page.locator(".entry .part").count() >= 12
    assert opened(page, tmp_path / "fresh.html") != questions
    assert paper.read_bytes() == (tmp_path / "again.html").read_bytes() and sorted(vault.root.rglob("*")) == before
    assert opened(page, paper.with_name("exam-solutions.html")) == questions and page.locator(".result").count() == 12
    assert len({title.partition(" · level")[0] for title in page.locator(".context").all_text_contents()}) == 12


def test_one_drill_fills_an_exam_with_its_picture_and_its_text_stays_text(vault, tmp_path, page):
    vault.write("dot.svg", PICTURE)
    note = vault.write("<i>Doubling.md", BLOCK)
    assert run("exam", note, "-o", tmp_path / "exam.html", "--count", 4).returncode == 0
    assert len(set(opened(page, tmp_path / "exam.html"))) == 4 and page.inner_text("h1") == "<i>Doubling"
    assert page.locator("img").evaluate_all("(all) => all.map((image) => image.naturalWidth)") == [9] * 4


def test_an_exam_needs_drills_and_never_overwrites_a_note(vault):
    note = vault.write("Note.md", "Why? :: So")
    assert "has no drills" in run("exam", vault.root).stderr
    assert run("exam", vault.root, "-o", note).returncode == run("build", vault.root, "--report", note).returncode == 2
    assert note.read_text(encoding="utf-8") == "Why? :: So"
