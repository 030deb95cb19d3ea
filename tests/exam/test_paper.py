import re
import shutil
import subprocess

import pytest

from drillbook.apps.exam.drill_questions import how_to_answer
from drillbook.drills.builtin.catalogue import catalogue
from drillbook.drills.builtin.pools import kind_variants
from drillbook.model.placed_correction import CORRECTED
from tests.exam.support import DOUBLING, STOPPING, body_of, listed
from tests.support.browser import FAILURES
from tests.support.commands import run
from tests.support.needs import missing
from tests.support.vault import copy_read_example

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'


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


def scheme(page):
    """Each piece of the solutions, with its marks."""
    rows = page.locator(".point").all()
    return [
        (" ".join(row.locator(".solution").inner_text().split()), row.locator(".earned").inner_text()) for row in rows
    ]


def test_a_seed_gives_the_paper_that_json_lists_and_its_solutions_are_apart(vault, tmp_path, page):
    copy_read_example(vault.root)
    before = sorted(vault.root.rglob("*"))
    for flags in (("--seed", 3), ("-o", "fresh.html")):
        assert run("exam", vault.root, "--count", 12, *flags, cwd=tmp_path).returncode == 0
    listing, paper = listed(tmp_path, vault.root, "--count", 12, "--seed", 3), tmp_path / "output" / "exam.html"
    assert paper.read_bytes() == (tmp_path / "exam.html").read_bytes() and sorted(vault.root.rglob("*")) == before
    questions = opened(page, paper)
    assert len(set(questions)) == 12 and page.locator(".solution, .result").count() == 0
    heads = [list(map(int, re.findall("[0-9]+", head))) for head in page.locator(".item > thead").all_inner_texts()]
    assert heads == [[at, each["marks"], each["minutes"]] for at, each in enumerate(listing, 1)]
    assert f"{sum(each['marks'] for each in listing)} marks" in page.inner_text("header")
    assert opened(page, tmp_path / "fresh.html") != questions
    assert opened(page, paper.with_name("exam-solutions.html")) == questions
    for item, each in zip(page.locator(".item").all(), listing, strict=True):
        assert sum(int(text.split()[0]) for text in item.locator(".earned").all_inner_texts() if text) == each["marks"]


def test_one_drill_fills_a_count_with_its_picture_and_its_text_stays_text(vault, tmp_path, page):
    vault.write("dot.svg", PICTURE)
    note = vault.write("<i>Doubling.md", DOUBLING.replace("$.", "$. </script><b> ![[dot.svg]]"))
    assert run("exam", note, "-o", tmp_path / "exam.html", "--count", 4).returncode == 0
    assert len(set(opened(page, tmp_path / "exam.html"))) == 4 and page.inner_text("h1") == "<i>Doubling"
    assert page.locator("img").evaluate_all("(all) => all.map((image) => image.naturalWidth)") == [9] * 4


@pytest.mark.parametrize(
    ("note", "secret"),
    [
        (STOPPING, "Cancel the mass"),
        ("> [!formula] Area of a trapezium\n> $$A = \\frac{(a + b) h}{2}$$\n", "frac"),
        ("#flashcards\n\nOil is pumped by the ==gerotor==.", "gerotor"),
        ("What does [[Gerotor|this part]] do? :: It is the gerotor.", "erotor"),
        ("Which pump?\n> [!hint]- Peek\n> A gerotor\n?\nThe gerotor", "gerotor"),
    ],
    ids=["derivation", "formula with a box", "cloze", "link", "fold"],
)
def test_the_question_paper_holds_no_answer(vault, tmp_path, note, secret):
    vault.write("Note.md", note)
    [question] = listed(tmp_path, vault.root, "--count", 1)
    paper = body_of(tmp_path / "exam.html")
    assert secret not in paper and not re.search("<template|data-key|hidden", paper)
    assert secret in body_of(tmp_path / "exam-solutions.html")
    assert secret not in question["question"]


def test_the_marking_scheme_is_the_answers_own_pieces(vault, tmp_path, page):
    vault.write("Note.md", "Why use oil?\n?\nThere are two reasons:\n- It cools.\n- It cleans.")
    vault.write("Prose.md", "What is a cam? :: It is a lump on a shaft. Engines have some, e.g. Diesels.")
    vault.write("Row.md", "Why grease?\n?\n(1) It sticks, (2) it seals, and (3) it lasts for a very long time.")
    listed(tmp_path, vault.root)
    opened(page, tmp_path / "exam-solutions.html")
    pieces = ["It is a lump on a shaft.", "Engines have some, e.g. Diesels.", "There are two reasons: It cools."]
    pieces += ["It cleans.", "(1) It sticks,", "(2) it seals,", "and (3) it lasts for a very long time."]
    assert sorted(scheme(page)) == sorted((piece, "1 mark") for piece in pieces)


def test_a_formula_earns_its_mark_with_the_words_around_it(vault, tmp_path):
    vault.write("Law.md", "State it\n?\nIf\n$$a = b$$\nthen\n$$b = a$$\nWhere $a$ is real.")
    vault.write("Sums.md", "Add up\n?\nAdd the first two.\n$$1 + 2 = 3$$\nNow add the last.\n$$3 + 4 = 7$$")
    assert {each["source"]: each["marks"] for each in listed(tmp_path, vault.root)} == {"Law.md": 1, "Sums.md": 2}


def test_only_what_puts_a_mistake_right_earns_marks(vault, tmp_path, page):
    lines = [
        '**Wrong idea**: "More oil is always better."',
        "**Why it feels right**: Oil protects.",
        "**The fix**: Fill to the mark.",
    ]
    vault.write("Note.md", "> [!mistake] Overfilling\n> " + "\n> ".join(lines))
    listed(tmp_path, vault.root)
    opened(page, tmp_path / "exam-solutions.html")
    assert [piece for piece, marks in scheme(page) if marks] == ["The fix: Fill to the mark."] and scheme(page)[1:]


def test_a_drill_keeps_its_headings_its_precision_and_its_unit(vault, tmp_path):
    block = "```drill\npick a = 11..90\nanswer s = a / 7\ncheck 7s = a\nprecision 2\nQ: Find $s$ for $a = <<a>>$.\n```"
    vault.write("Gears.md", f"## Sevenths\n\n{block}")
    [question] = listed(tmp_path, vault.root)
    for text in (question["question"], body_of(tmp_path / "exam.html")):
        assert "Gears › Sevenths" in text and "Round to 2 decimal places, or give it exactly." in text
    [variant] = kind_variants("rank", 1, 1, 1)
    with_a_unit = variant._replace(key={"parts": [{**variant.key["parts"][0], "unit": "m/s"}], "mistakes": []})
    assert how_to_answer(with_a_unit) == "Answer in m/s."


def test_each_built_in_drill_that_may_be_rounded_says_how_and_none_speaks_of_typing():
    for kind, about in catalogue().items():
        for variant in (kind_variants(kind, level, 1, 1)[0] for level in about.level_numbers):
            how = how_to_answer(variant)
            assert not re.search(r"(?i)type|sqrt|\^", how), kind
            assert re.search("decimal|significant", how) or not any("within" in each for each in variant.key["parts"])


def test_a_corrected_line_is_marked_as_corrected_and_says_so(vault, tmp_path):
    vault.write("Note.md", "Expand the square :: $(a+b)^2 = a^2 - 2ab + b^2$")
    [finding] = vault.plan().problems
    assert run("correct", finding.id, vault.root, "--to", "(a+b)^2 = a^2 + 2ab + b^2").returncode == 0
    listed(tmp_path, vault.root)
    solutions = body_of(tmp_path / "exam-solutions.html")
    assert "+ 2ab" in solutions and "- 2ab" not in solutions and CORRECTED in solutions


@pytest.mark.parametrize("size", ["A4", "Letter"])
def test_on_every_printed_page_a_solution_stands_below_its_number(vault, tmp_path, page, size):
    if not shutil.which("pdftotext"):
        missing("Poppler's pdftotext is not on the PATH")
    lengths = [1, 70, 3, 9, 14, 2, 150, 5, 22, 11, 28, 1, 33, 7, 17, 25]
    for n, length in enumerate(lengths):
        items = "".join(f"- p{n}x{at}\n" for at in range(length))
        vault.write(f"Note {n}.md", f"Recite asked{n}end\n?\n{items}")
    vault.write("Note 16.md", "Recite asked16end\n?\n```\n" + "".join(f"p16x{at}\n" for at in range(130)) + "```")
    listing = listed(tmp_path, vault.root, "--count", 17, "--seed", 1)
    note_of = {at: re.search("asked([0-9]+)", each["question"])[1] for at, each in enumerate(listing, 1)}
    opened(page, tmp_path / "exam-solutions.html")
    printed = subprocess.run(
        ["pdftotext", "-layout", "-", "-"], input=page.pdf(format=size), capture_output=True, check=True
    )
    pages, seen, sheets_of = printed.stdout.decode().split("\f")[:-1], 0, {}
    for at, text in enumerate(pages):
        before, *items = re.split(r"Question ([0-9]+)", text)
        assert items and not re.search("(p|asked)[0-9]", before)
        for number, solution in zip(items[::2], items[1::2], strict=True):
            pieces = re.findall("p([0-9]+)x", solution)
            assert set(pieces) == {note_of[int(number)]}
            sheets_of.setdefault(pieces[0], set()).add(at)
            seen += len(pieces)
    assert seen == sum(lengths) + 130 and len(sheets_of["6"]) > 2
    assert all(len(sheets_of[str(n)]) == 1 for n, length in enumerate(lengths) if length <= 25)
