"""Four times the note takes about four times the work and the memory. Both are counted, and nothing is timed."""

import sys
import tracemalloc

import pytest
from msgspec import msgpack

from drillbook.build.reader import Reader
from drillbook.build.reading import Reading
from drillbook.notes.vault.vault import open_vault


def calls(read):
    count = 0

    def count_one(frame, event, argument):
        nonlocal count
        count += 1

    sys.setprofile(count_one)
    try:
        read()
    finally:
        sys.setprofile(None)
    return count


def peak_memory(read):
    tracemalloc.start()
    try:
        read()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def through_the_cache(reading):
    """After this, each card has its own copy of what it shared with others."""
    return msgpack.decode(msgpack.encode(reading), type=Reading)


def growth(vault, measure, part, size):
    """How many times more it takes to read a note of four times as many parts."""

    def cost(parts):
        reader, readings = Reader(open_vault(vault.root), 0), []
        data = "\n\n".join(part.replace("@", str(number)) for number in range(parts)).encode()
        result = measure(lambda: readings.append(through_the_cache(reader.read("Note.md", data))))
        assert not readings[0].failed and len(readings[0].cards) + len(readings[0].problems) >= parts
        return result

    cost(4 * size)  # loads the modules, and compiles their patterns
    return cost(4 * size) / cost(size)


@pytest.mark.parametrize(
    "part",
    [
        "Fact $x_{@}$ ^b@\n\nQ@? :: ![[#^b@]]",
        "## Part @\nFact $x_{@}$\n\n## Ask @\nQ@? :: ![[#Part @]]",
        "Q@? :: ![[gone@.png]]",
        "- Q@ ::\n  - a\n  - b",
        "START\nBasic\nQ@\nBack: A\n<!--ID: 1700000000022-->\nEND",
        "Fact @\n<!--ID: 1700000000022-->",
        "```ad-question\ntitle: What is @?\nA number\n```",
    ],
)
def test_work(vault, part):
    assert growth(vault, calls, part, 100) < 4.4


@pytest.mark.parametrize("part", ["#topic@\n\nQ@? :: A", "#topic@\nQ@? :: A", "#flashcards/part@\nQ@? :: A"])
def test_memory_of_cards_under_tags_of_their_own(vault, part):
    assert growth(vault, peak_memory, part, 200) < 6  # tables grow in steps; a square would give 16


def test_in_a_note_of_very_many_tags_a_card_has_those_above_it(vault):
    cards = vault.cards("---\ntags: all\n---\n" + "\n\n".join(f"#topic{n}\n\nQ{n}? :: A" for n in range(150)))
    assert cards[7].tags == ("all", "drillbook::basic", "topic7")


@pytest.mark.parametrize("formula", [r"\R " * 2001, r"\vec{" + r"\R " * 5000 + "}"], ids=["in a row", "in an argument"])
def test_many_uses_of_a_harmless_macro(vault, formula):
    vault.write("preamble.sty", r"\newcommand{\R}{\mathbb{R}} \newcommand{\vec}[1]{\mathbf{#1}}")
    assert vault.html(f"Q :: ${formula.strip()}$")[0][1].count("mathbb") == formula.count(r"\R")
    assert "macro" not in vault.codes()


@pytest.mark.parametrize("card", ["- Q@? :: A\n  - more", "## Q@ #card\nA\n### Part\nB", "Q@? :: A,\nand more"])
def test_cards_with_no_blank_line_between_them(vault, card):
    def work(count):
        reader = Reader(open_vault(vault.root), 0)
        data = "\n".join(card.replace("@", str(number)) for number in range(count)).encode()
        assert len([found for found in reader.read("Note.md", data).cards if found.card.kind == "basic"]) == count
        return calls(lambda: reader.read("Note.md", data))

    assert work(400) < 5 * work(100)
