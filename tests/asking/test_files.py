"""`ask --requests` and `--replies`, and what becomes of a model's questions."""

import json

import pytest

from drillbook.asking.note_questions import OTHER_PIECES, UNCHECKED
from drillbook.asking.prompts import FLAWS
from tests.asking.stand_in import NOTE, QUESTIONS, Model, completion, error, in_deck, suggested, text_of
from tests.support.commands import run

MOMENTUM, DECAY, WARM_UP = QUESTIONS
OTHER = "Dropout silences random units during training.\n"
BOTH = Model({**QUESTIONS, "What does dropout do?": ["Dropout"]})


def replying(content, **how):
    return lambda body: (200, completion(content, **how))


def test_two_rounds_put_the_notes_own_sentences_into_the_deck(files, vault, anki):
    (request,) = files.requests()
    assert (request["method"], request["url"], request["body"]["model"]) == ("POST", "/v1/chat/completions", "m")
    assert "2 sections of 1 note" in files.last.stdout and not vault.ledger.exists()
    first = files.reply(files.lines())
    assert "wrote 3 questions" in first.stdout and "--requests" in first.stdout
    assert (in_deck(vault), suggested(vault)) == ({}, dict.fromkeys(QUESTIONS, UNCHECKED))
    second = files.reply(files.lines())
    assert "passed 3 questions and caught 0 (1 request, 700 tokens in and 50 out)" in second.stdout
    assert in_deck(vault)[DECAY] == "Weight decay pulls every weight towards zero."
    assert files.requests() == [] and "Nothing is left" in files.last.stdout
    assert len(vault.build().outcome.issued) == 3 and (vault.root / "Note.md").read_text(encoding="utf-8") == NOTE


def test_the_second_request_has_no_trace_of_the_first_ones_pieces(files, vault, new_computer):
    def second_request(model):
        vault.ledger.unlink(missing_ok=True)
        new_computer()
        files.reply(files.lines(model), "--model", "m", "--requests", files.request_file)
        return sorted(text_of(json.loads(files.request_file.read_text(encoding="utf-8"))["body"]).split("\n"))

    one, other = Model({MOMENTUM: ["zigzag"]}), Model({MOMENTUM: ["pulls every"]})
    assert second_request(one) == second_request(other)


def test_what_the_second_request_does_not_confirm_is_a_suggestion(files, vault):
    model = Model(second={MOMENTUM: ["avoids huge"]}, flaws={DECAY: "vague"})
    files.reply(files.lines(model))
    (counts,) = json.loads(files.reply(files.lines(model), "--json").stdout)
    assert suggested(vault) == {MOMENTUM: OTHER_PIECES, DECAY: FLAWS["vague"]} and list(in_deck(vault)) == [WARM_UP]
    assert counts["caught"] == {OTHER_PIECES: 1, FLAWS["vague"]: 1} and counts["costs"]["check"]["tokens_in"] == 700
    assert files.requests() == []


def test_an_item_that_only_the_second_request_found_joins_the_answer(files, vault):
    vault.write("Note.md", "Runs fail for these reasons:\n- stale caches\n- flaky clocks\n- full disks\n")
    question = "Name three reasons why runs fail."
    files.both_rounds(Model({question: ["reasons", "stale", "flaky"]}, {question: ["stale", "flaky", "full"]}))
    assert in_deck(vault)[question].endswith("- stale caches\n- flaky clocks\n- full disks")


def test_a_question_that_fails_a_cheap_check_costs_no_second_request(files, vault):
    files.reply(files.lines(Model({"What does this note say of momentum?": ["zigzag"]})))
    assert files.requests() == [] and "this note" in next(iter(suggested(vault).values()))


def test_only_a_changed_section_is_sent_again_with_its_asked_pieces_starred(files, vault):
    files.both_rounds()
    vault.edit("Note.md", "Momentum damps", "**Momentum** damps")
    (vault.root / "Note.md").rename(vault.root / "Renamed.md")
    vault.edit("Renamed.md", "early steps.", "early steps. Cosine decay ends at almost nothing.")
    sent = files.sent()
    assert "Under: Optimisers" in sent and "[2*] A warm-up" in sent and "[3] Cosine" in sent and "zigzag" not in sent
    again = Model({"What does a warm-up avoid?": ["avoids huge"], "Where does cosine decay end?": ["Cosine"]})
    assert "Dropped: 1 that a card asks" in files.reply(files.lines(again)).stdout and "zigzag" not in files.sent()
    files.reply(files.lines(again))
    assert set(in_deck(vault)) == {*QUESTIONS, "Where does cosine decay end?"}


def test_cards_in_the_deck_and_rejected_ones_count_as_asked_and_suggestions_do_not(files, vault):
    vault.write(
        "Note.md",
        "#flashcards\n\nThe capital of Peru is ==Lima==.\n\n**Pinion** is the smaller wheel of a meshing pair\n",
    )
    (offer,) = vault.plan().suggested
    assert "[1*]" in files.sent() and "] **Pinion" in files.sent() and "*] **Pinion" not in files.sent()
    run("reject", offer.entry.guid, vault.root)
    assert files.requests() == []


def test_replies_may_be_partial_failed_repeated_and_in_any_order(files, vault):
    vault.write("Other.md", OTHER)
    note, other = files.lines(BOTH)
    expired = {"custom_id": note["custom_id"], "response": None, "error": {"message": "The batch expired."}}
    result = files.reply([other, expired, "not JSON", other, {"custom_id": "unknown", "response": {}}])
    assert result.returncode == 1 and "The batch expired." in result.stderr and "replies.jsonl:3" in result.stderr
    assert "Replies taken: 1. Taken before: 1." in result.stdout and "Left out: 1" in result.stdout
    assert note["custom_id"] in [each["custom_id"] for each in files.requests()]
    result = files.reply([expired, note, other])
    assert (result.returncode, result.stderr) == (0, "") and "Replies taken: 1. Taken before: 1." in result.stdout
    assert len(suggested(vault)) == 4


def test_both_rounds_can_be_replayed_from_one_file(files, vault, new_computer):
    files.reply(first := files.lines())
    second = files.lines()
    vault.ledger.unlink()
    new_computer()
    files.reply(second + first)
    assert list(in_deck(vault)) == list(QUESTIONS)


@pytest.mark.parametrize("rounds_before", [0, 1])
def test_a_reply_to_a_section_that_has_changed_is_not_applied_to_other_pieces(files, vault, rounds_before):
    for _ in range(rounds_before):
        files.reply(files.lines())
    lines = files.lines()
    vault.edit("Note.md", "Momentum damps", "Adam rescales each coordinate. Momentum damps")
    assert "Left out: 1" in files.reply(lines).stdout and in_deck(vault) == {}
    files.both_rounds()
    assert in_deck(vault)[MOMENTUM] == "Momentum damps the zigzag across a narrow valley."


def test_what_the_learner_did_between_the_rounds_holds(files, vault):
    files.reply(files.lines())
    guids = {each.card.front: each.entry.guid for each in vault.plan().suggested}
    run("reject", guids[MOMENTUM], vault.root)
    run("reword", guids[DECAY], vault.root, "--question", "Mine?")
    files.reply(files.lines())
    assert list(in_deck(vault)) == ["Mine?", WARM_UP]


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (replying(None, refusal="I will not."), "refused"),
        (replying("", finish_reason="content_filter"), "refused"),
        (replying("Sure! Here are your cards."), "not what was asked for"),
        (replying('{"questions": [{"pieces": [99], "question": "What?"}]}'), "not what was asked for"),
        (replying('{"questions": [{"answer": "invented"}]}'), "not what was asked for"),
        (replying('{"questions": ' + "[" * 100_000), "not what was asked for"),
        (lambda body: (200, {"choices": []}), "not what was asked for"),
        (lambda body: error(400, "Too much.", code="context_length_exceeded"), "context is too short"),
    ],
)
def test_a_useless_reply_leaves_its_request_open(files, vault, answer, said):
    before = files.requests()
    result = files.reply(files.lines(answer))
    assert result.returncode == 1 and "Note.md:1: " in result.stderr and said in result.stderr
    assert files.requests() == before and suggested(vault) == {}


def test_a_cut_off_reply_keeps_its_whole_questions(files, vault):
    cut = '{"questions": [{"pieces": [2], "question": "What is momentum good for?"}, {"pieces": [3], "question": "Wh'
    assert "cut off" in files.reply(files.lines(replying(cut, finish_reason="length"))).stderr
    assert list(suggested(vault)) == [MOMENTUM] and "[2*]" in files.sent()


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (
            r"What is $\frac{\beta}{\theta} \nu \rho \alpha$ for?",
            r"What is $\frac{\beta}{\theta} \nu \rho \alpha$ for?",
        ),
        (r"What is \\(\\alpha\\) for?", r"What is $\alpha$ for?"),
        (r"What is $\\\\alpha$ for?", r"What is $\alpha$ for?"),
        (r"What\u001b[31m is\u202e it\u0000\u009b\nfor?", "What is it for?"),
    ],
)
def test_a_question_is_one_plain_line_with_its_tex_intact(files, vault, written, shown):
    content = (
        f'<think>"questions": []</think>```json\n{{"questions": [{{"pieces": ["2"], "question": "{written}"}}]}}```'
    )
    files.reply(files.lines(replying(content)))
    assert list(suggested(vault)) == [shown]


def test_a_heading_that_hints_at_the_answer_is_left_off_the_front(files, vault):
    vault.write("Note.md", "# Bounds\n\n## Uniqueness\n\nA supremum is unique, if it exists at all in the ordered set.")
    files.both_rounds(Model({"How many suprema can a set have?": ["is unique"]}))
    assert [card.location.context for card in vault.cards(kind="quote")] == [("Note", "Bounds")]


def test_a_question_stays_text_on_its_card(files, vault):
    files.both_rounds(Model({"<img src=x onerror=alert(1)> ![[Secret]] [why](//x) {{c1::so}}?": ["zigzag"]}))
    vault.write("Secret.md", "Private words.")
    ((front, *_),) = vault.html()
    assert "<img" not in front and "<a " not in front and "Private" not in front and "onerror" in front


def test_a_long_note_goes_in_several_requests_that_each_fit_a_small_context(files, vault):
    vault.write("Note.md", "\n\n".join(f"Fact number {n} holds for a good reason of its own." for n in range(400)))
    texts = [text_of(each["body"]) for each in files.requests()]
    assert max(map(len, texts)) < 6_500 and sum(text.count("Fact number") for text in texts) == 400


def test_the_request_file_overwrites_neither_a_note_nor_the_replies(files, vault):
    files.reply_file.write_text("kept", encoding="utf-8")
    for target in (vault.root / "Note.md", vault.ledger, files.reply_file):
        assert (
            run("ask", vault.root, "--model", "m", "--replies", files.reply_file, "--requests", target).returncode == 2
        )
    assert files.reply_file.read_text(encoding="utf-8") == "kept"
