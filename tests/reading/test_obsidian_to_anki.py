import json

import pytest

from drillbook.model import limits
from drillbook.notes.vault import user_regex
from drillbook.notes.vault.obsidian import SETTINGS_FILES

SETTINGS = ".obsidian/plugins/obsidian-to-anki-plugin/data.json"
UP_TO_THE_ID = r"(?:\n(?:^.{1,3}$|^.{4}(?<!<!--).*))"
QUESTION_AND_ANSWER = rf"^Q: ((?:.+\n)*)\n*A: (.+{UP_TO_THE_ID}*)"
BY_A_MARK = rf"((?:[^\n][\n]?)+) #ask ?\n*({UP_TO_THE_ID}+)"
PARAGRAPH_WITH_HIGHLIGHTS = rf"((?:.+\n)*(?:.*==.*){UP_TO_THE_ID}*)"
ENDLESS = r"^((?:a|aa|a?a)+)(\1[^a\n])"
QUOTA = "Q: What is a quota?\nA: A cap.\n<!--ID: 1700000000022-->"


def set_up(vault, fields=None, defaults=None, syntax=None, **regexes):
    settings = {"CUSTOM_REGEXPS": regexes, "Defaults": defaults or {}, "Syntax": syntax or {}}
    vault.write(SETTINGS, json.dumps({"settings": settings, "fields_dict": fields or {}}, indent=1))


def lost(vault, text=None):
    problems = vault.plan(text).problems
    return [problem.line for problem in problems if problem.code == "other-plugin" and "has put" not in problem.message]


def test_a_regex_is_anchored_with_its_id(vault):
    set_up(vault, Basic=QUESTION_AND_ANSWER, Cloze="")
    first, second = vault.cards(f"---\na: b\n---\n{QUOTA}\n\nQ: And a tariff?\nA: A tax\non imports.")
    assert (first.front, first.back, first.line, first.plugin_history.anki_ids) == (
        "What is a quota?",
        "A cap.",
        4,
        (1700000000022,),
    )
    assert (second.back, second.line, second.plugin_history.anki_ids) == ("A tax\non imports.", 8, ()) and lost(
        vault
    ) == []


@pytest.mark.parametrize(
    ("regex", "text", "pairs"),
    [
        (BY_A_MARK, "Give the area: #ask\n\n$$\nr^2\n$$\nroughly", [("Give the area:", "$$\nr^2\n$$\nroughly")]),
        (QUESTION_AND_ANSWER, "Q: Why?\nA: So.\nID: 1700000000022", [("Why?", "So.")]),
        (QUESTION_AND_ANSWER, "```\nQ: Why?\nA: So.\n```", []),
        (QUESTION_AND_ANSWER, "%%\nQ: Why?\nA: So.\n\n%%", []),
        (r"^(.*[^\n:]):{2}([^\n:].*)", "- Why? :: So\nHund::dog", [("Why?", "So"), ("Hund", "dog")]),
        (r"^> \[!ask\] (.*)\n((?:>.*\n?)+)", "> [!ask] Why?\n> So,\n> and so.", [("Why?", "So,\nand so.")]),
        (r"^(?<mark>[+~])(.+)\k<mark>[^]", "+a+\n", [("+", "a")]),
    ],
)
def test_what_a_regex_finds(vault, regex, text, pairs):
    set_up(vault, Basic=regex)
    assert [(card.front, card.back) for card in vault.cards(text, kind="basic")] == pairs


@pytest.mark.parametrize(
    ("regex", "text", "lines"),
    [
        (BY_A_MARK, "Peru? #ask\n\nLima\n## Chile\nChile? #ask\nSantiago", [5]),
        (BY_A_MARK, "Peru?#ask\nLima", [1]),
        (BY_A_MARK, "Peru? #ask\nLima\n\nChile? #ask", [4]),
        (BY_A_MARK, "Peru? #ask\nLima\n\nType `#ask`, or #asked.", []),
        (QUESTION_AND_ANSWER, "Q: Peru?\nA: Lima\nQ: Chile?\nA: Santiago", [3]),
        (QUESTION_AND_ANSWER, "Q:Peru?\nA: Lima", [1]),
        (QUESTION_AND_ANSWER, "The FAQ: long. We write Q: for a question.", []),
    ],
)
def test_a_mark_of_the_regex_that_made_no_card_is_named(vault, regex, text, lines):
    set_up(vault, Basic=regex)
    assert lost(vault, text) == lines


def test_a_line_of_tags_above_a_question_only_tags_it(vault):
    set_up(vault, Basic=BY_A_MARK)
    [card] = vault.cards("#places #peru\nCapital? #ask\nLima")
    assert card.front == "Capital?" and "peru" in card.tags


def test_a_regex_gives_tags_a_reverse_and_further_fields(vault):
    name = "Word (and reversed card)"
    set_up(vault, {name: ["Word", "Meaning", "Use"]}, **{name: r"^(\w+); (\w+); (\w+) ?"})
    [card] = vault.cards("Hund; dog; bellt Tags: pets")
    assert (card.front, card.back, card.is_two_way) == ("Hund", "dog\n\n**Use:** bellt", True) and "pets" in card.tags


def test_a_regex_for_clozes_replaces_the_cloze_that_we_would_make(vault):
    text = (
        "TARGET DECK: Body\n\n## Heart\nIt has ==four== chambers and {two} sides.\n<!--ID: 1700000000023-->"
        "\n\nSo `a==b==c` holds"
    )
    before = vault.guids(text)
    set_up(
        vault, None, {"CurlyCloze": True, "CurlyCloze - Highlights to Clozes": True}, Cloze=PARAGRAPH_WITH_HIGHLIGHTS
    )
    [card] = vault.cards(text)
    assert (card.back, card.location.context[-1], card.plugin_history.anki_ids) == (
        "four; two",
        "Heart",
        (1700000000023,),
    )
    assert vault.guids() == before


def test_two_clozes_that_the_plugin_would_join_keep_their_guids(vault):
    before = vault.guids("TARGET DECK: Body\n\nIt has ==four== chambers.\n \nIt has ==two== sides.")
    highlights = {"CurlyCloze": True, "CurlyCloze - Highlights to Clozes": True}
    set_up(vault, None, highlights, Cloze=PARAGRAPH_WITH_HIGHLIGHTS)
    assert vault.guids() == before and len(before) == 2


def test_a_derived_card_gives_way_to_a_regex_unless_it_was_sent(vault):
    text = "> [!definition] Quota\n> A cap on imports."
    [guid] = vault.guids(text).values()
    set_up(vault, Basic=r"^> \[!definition\] (.*)\n> (.*)")
    assert sorted(card.kind for card in vault.cards()) == ["basic", "callout"]
    assert guid in vault.guids().values()
    vault.write("Other.md", "> [!definition] Subsidy\n> Money from the state.")
    assert [card.kind for card in vault.cards() if card.source == "Other.md"] == ["basic"]


def test_a_regex_is_tried_only_where_the_plugin_scans(vault):
    set_up(vault, None, {"Scan Directory": "Trade"}, Basic=r"^(\w+) - (\w+)$")
    vault.write("Trade/In.md", "quota - cap")
    assert vault.pairs("rain - again") == [("quota", "cap")]


def test_a_changed_regex_is_not_answered_from_the_cache(vault):
    vault.write("Note.md", "Why? :: So\n\nquota - cap")
    vault.build()
    set_up(vault, Basic=r"^(\w+) - (\w+)$")
    assert ("quota", "cap") in vault.pairs() and SETTINGS in SETTINGS_FILES


def test_a_regex_that_never_ends_is_stopped_and_retires_nothing(vault, monkeypatch):
    monkeypatch.setattr(limits, "REGEX_SECONDS", 0.2)
    set_up(vault, Basic=QUESTION_AND_ANSWER)
    vault.write("Note.md", f"{QUOTA}\n\n{'a' * 80}")
    vault.write("Other.md", f"Why? :: So\n\n{'a' * 80}")
    vault.build()
    set_up(vault, Basic=ENDLESS)
    plan = vault.build()
    assert [note.card.front for note in plan.outcome.issued] == ["Why?"]
    assert [problem.source for problem in plan.problems if "took too long" in problem.message] == [
        "Note.md",
        "Other.md",
    ]
    assert [entry.retired for entry in plan.after.entries.values()] == [False, False]


def test_the_time_limit_holds_in_worker_processes(vault):
    set_up(vault, Basic=ENDLESS)
    vault.write("Other.md", "Why? :: So")
    assert any("took too long" in problem.message for problem in vault.plan("a" * 80, jobs=2).problems)


def test_a_regex_gets_less_time_after_each_time_out(monkeypatch):
    given = []

    class Endless:
        def finditer(self, text, timeout):
            given.append(timeout)
            raise TimeoutError

    monkeypatch.setattr(user_regex, "compiled", lambda source, suffix: Endless())
    for _ in range(1200):
        with pytest.raises(TimeoutError):
            user_regex.matches_of("an endless one", "", "text")
    assert given[:2] == [limits.REGEX_SECONDS, limits.REGEX_SECONDS / 2] and given[-1] == limits.REGEX_SECONDS_AT_LEAST


@pytest.mark.parametrize("regex", ["(open", "((a{999}){999}){999}", "(" * 900, "a" * 3000], ids=lambda regex: regex[:9])
def test_a_regex_that_cannot_be_used_is_named_once(vault, regex):
    set_up(vault, Basic=regex)
    vault.write("Other.md", "How? :: Thus")
    [problem] = vault.plan("Why? :: So").problems
    assert (problem.source, problem.line, problem.code) == (SETTINGS, 4, "other-plugin") and len(vault.cards()) == 2


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("START\nEinfach\nHauptstadt von Polen?\nRückseite: Warschau\nEND", [("Hauptstadt von Polen?", "Warschau")]),
        ("START\nBasic\nQ\nBack:\n  - a\n  - b\nEND", [("Q", "- a\n- b")]),
        ("START\n基本\n表面: 川\n裏面: かわ\nEND", [("川", "かわ")]),
        ("START\nBasic\nAnverso: \n¿Qué?\nReverso: Eso\nEND", [("¿Qué?", "Eso")]),
        ("START\nVokabel\nHund\nBedeutung: dog\n<!--ID: 1700000000024-->\nEND", [("Hund", "dog")]),
        ("START\nBasic\nShow it\nBack:\n```\nFront: x\nEND\n```\nEND", [("Show it", "```\nFront: x\nEND\n```")]),
        ("START\nBasic\nWhy?\nBack: So\nID: 1700000000024\nEND", [("Why?", "So")]),
        ("%%\nSTART\nBasic\nWhy?\nBack: So\n<!--ID: 1700000000024-->\nEND\n%%", [("Why?", "So")]),
        ("STARTI [Basic] Why? Back: So <!--ID: 1700000000024--> ENDI", [("Why?", "So")]),
        ("See STARTI [Basic] a Back: 1 ENDI and STARTI [Einfach] b Rückseite: 2 ENDI", [("a", "1"), ("b", "2")]),
        ("%%\nSTART\nBasic\nWhy?\nBack: So\nEND\n%%", []),
        ("```\nSTART\nBasic\nWhy?\nBack: So\nEND\n```", []),
        ("Write `STARTI [Basic] Why? Back: So ENDI` there", []),
        ("START\nread the next number\nadd it to the sum\nEND", []),
    ],
)
def test_blocks(vault, text, pairs):
    assert vault.pairs(text) == pairs and lost(vault) == []


def test_a_blocks_type_says_what_it_makes(vault):
    text = (
        "START\nEinfach (und die umgekehrte Richtung)\nHund\nRückseite: dog\nEND\n\nSTARTI [Lückentext] Ein {Hund} ENDI"
    )
    assert [(card.kind, card.is_two_way, card.back) for card in vault.cards(text)] == [
        ("basic", True, "dog"),
        ("cloze", False, "Hund"),
    ]


def test_the_settings_name_the_marks_and_the_fields(vault):
    syntax = {"Begin Note": "%%ANKI", "End Note": "END%%", "Target Deck Line": "DECK"}
    set_up(vault, {"Wort": ["Deutsch", "Englisch"]}, None, syntax)
    [card] = vault.cards("DECK: Tiere\n\n%%ANKI\nWort\nDeutsch: Hund\nEnglisch: dog\nEND%%")
    assert (card.front, card.back, card.placement.deck, card.line) == ("Hund", "dog", ("Tiere",), 3)
