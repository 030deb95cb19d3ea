"""`ask --url`, against a stand-in that fails in each way that a server can."""

import json
import os
import threading
from itertools import count

import pytest

from drillbook.asking import sending
from drillbook.asking.endpoint import chosen_endpoint
from drillbook.asking.session import Asking
from drillbook.build.questions import reword
from drillbook.model.problems import DrillbookError
from tests.asking.stand_in import QUESTIONS, Model, Server, completion, error, in_deck, suggested, text_of
from tests.support.commands import run, running

KEY = "sk-0123456789/abcdef"


def ask(vault, server, *flags):
    return run("ask", vault.root, "--url", server.url, "--model", "m", *flags)


def many_notes(vault, number):
    """Returns a model that knows their questions."""
    for n in range(number):
        vault.write(f"Topic {n}.md", f"Element{n} melts at a low temperature.")
    return Model({**QUESTIONS, **{f"When does element {n} melt?": [f"Element{n} "] for n in range(number)}})


def test_it_says_what_goes_where_and_then_asks_and_checks(vault, server):
    dry = ask(vault, server, "--dry-run")
    assert "To send: 2 sections of 1 note, in 1 request of about" in dry.stdout and server.url in dry.stdout
    assert server.bodies == [] and not vault.ledger.exists()
    result = ask(vault, server)
    assert (result.returncode, result.stderr) == (0, "") and list(in_deck(vault)) == list(QUESTIONS)
    assert [body["response_format"]["json_schema"]["name"] for body in server.bodies] == ["questions", "check"]
    assert "Nothing is left" in ask(vault, server).stdout and len(server.bodies) == 2


def test_requests_run_side_by_side(vault, server):
    model, together = many_notes(vault, 2), threading.Barrier(3, timeout=60)
    server.answer = lambda body: (len(server.bodies) <= 3 and together.wait(), model(body))[1]
    assert ask(vault, server, "--parallel", "3").returncode == 0
    assert len(in_deck(vault)) == 5 and len(server.bodies) == 6


def test_ctrl_c_keeps_the_reply_that_is_under_way_and_nothing_is_sent_twice(vault, server):
    model, reached, interrupted = many_notes(vault, 2), threading.Event(), threading.Event()

    def slow_third(body):
        if len(server.bodies) == 3:
            reached.set()
            interrupted.wait(60)
        return model(body)

    def watch(lines):
        next(line for line in lines if line.startswith("Stopping"))
        interrupted.set()

    server.answer = slow_third
    with running("ask", vault.root, "--url", server.url, "--model", "m", "--parallel", "1", merged=True) as command:
        assert reached.wait(60)
        threading.Thread(target=watch, args=(command.stdout,), daemon=True).start()
    assert command.returncode == 130 and (len(in_deck(vault)), len(suggested(vault))) == (3, 1)
    assert ask(vault, server).returncode == 0 and len(in_deck(vault)) == 5
    assert len({text_of(body) for body in server.bodies}) == len(server.bodies) == 6


def test_a_caller_sees_progress_and_can_stop_a_server_that_hangs(vault, server, monkeypatch):
    monkeypatch.setattr(sending, "GRACE_SECONDS", 0)
    stop, shown = threading.Event(), []
    server.answer = lambda body: Model()(body) if len(server.bodies) == 1 else (stop.set(), server.closing.wait())
    sent = sending.send(Asking(vault.plan()), chosen_endpoint(server.url, "m"), lambda *at: shown.append(at), stop)
    assert sent.was_stopped and list(suggested(vault)) == list(QUESTIONS)
    assert list(dict.fromkeys(shown)) == [("Asking", 0, 2), ("Asking", 1, 2)]


def test_a_question_that_is_reworded_during_its_check_stays_the_learners(vault, server):
    def reword_meanwhile(body):
        if len(server.bodies) == 2:
            plan = vault.plan()
            reword(plan, next(iter(plan.after.questions)), "Mine?")
        return Model()(body)

    server.answer = reword_meanwhile
    ask(vault, server)
    assert "Mine?" in in_deck(vault) and len(in_deck(vault)) == 3


SOON = {"Retry-After": "0.01"}
FAILURES = {
    "refusal": ((200, completion(None, refusal="I cannot help.")), "refused"),
    "nonsense": ((200, completion("Once upon a time")), "not what was asked for"),
    "web page": ((200, "<html>Hello</html>"), "not what was asked for"),
    "error with status 200": (error(200, "Provider down"), "Provider down"),
    "cut off": ((200, completion('{"questions": [{"pie', finish_reason="length")), "cut off"),
    "rate limit": ((*error(429, "Slow down"), SOON), "rate limit"),
    "rate limit for a day": ((*error(429, "Slow down"), {"Retry-After": "86400"}), "rate limit"),
    "no credit": (error(429, "Pay up", code="insufficient_quota"), "no credit"),
    "context": (error(400, "This model's maximum context length is 512 tokens."), "context is too short"),
    "unknown model": (error(404, "model 'm' not found"), "no such model"),
    "no key": (error(401, "Unauthorized"), "None was sent"),
    "crash": ((500, "\x1b[2JOut of\x07 memory", SOON), 'The server failed. It said: "[2JOut of memory"'),
    "bad request": (error(400, "No."), "rejected the request"),
}


@pytest.mark.parametrize(("answer", "said"), FAILURES.values(), ids=FAILURES)
def test_a_failure_is_explained_and_loses_nothing(vault, server, answer, said):
    server.answer = lambda body: answer
    result = ask(vault, server)
    assert result.returncode == 1 and "error: Note.md:1" in result.stderr and said in result.stderr
    assert "Still open: 1 request" in result.stdout
    server.answer = Model()
    assert ask(vault, server).returncode == 0 and list(in_deck(vault)) == list(QUESTIONS)


def test_a_request_that_times_out_is_not_paid_for_again_and_the_others_go_on(vault, server):
    model = many_notes(vault, 1)
    server.answer = lambda body: server.closing.wait() if "zigzag" in text_of(body) else model(body)
    result = ask(vault, server, "--timeout", "3")
    assert "Note.md:1: The request timed out" in result.stderr and len(in_deck(vault)) == 1 and len(server.bodies) == 3


def test_a_server_that_drops_the_connection_is_reported(vault, server):
    server.answer = lambda body: None
    assert "could not be reached" in ask(vault, server).stderr


def test_a_rate_limit_is_waited_out(vault, server):
    tries = count()
    server.answer = lambda body: (*error(429, "Slow down"), SOON) if next(tries) < 3 else Model()(body)
    assert ask(vault, server).returncode == 0 and len(in_deck(vault)) == 3


@pytest.mark.parametrize(("answer", "sent"), [(error(401, "No"), 1), ((200, completion("Hm")), 6)])
def test_it_gives_up_where_the_rest_would_fail_too(vault, server, answer, sent):
    many_notes(vault, 10)
    server.answer = lambda body: answer
    assert "Gave up" in ask(vault, server, "--parallel", "1").stdout and len(server.bodies) == sent


@pytest.mark.parametrize(("takes", "sent"), [({"json_object", None}, 3), ({None}, 4)])
def test_a_server_with_no_schemas_is_asked_without_them(vault, server, takes, sent):
    def choosy(body):
        if body.get("response_format", {}).get("type") not in takes:
            return error(400, "response_format is not supported")
        return 200, completion(f"Here you are:\n```json\n{json.dumps(Model().content(body))}\n```")

    server.answer = choosy
    assert "takes no JSON schemas" in ask(vault, server).stdout
    assert len(in_deck(vault)) == 3 and len(server.bodies) == sent


def test_what_is_too_long_for_the_context_is_sent_in_halves(vault, server):
    too_long = error(400, "the request exceeds the available context size", type="exceed_context_size_error")
    server.answer = lambda body: too_long if "zigzag" in text_of(body) and "huge" in text_of(body) else Model()(body)
    assert ask(vault, server).returncode == 0 and list(in_deck(vault)) == list(QUESTIONS)
    assert "Nothing is left" in ask(vault, server).stdout


def test_a_prompt_that_the_server_has_silently_cut_is_not_trusted(vault, server):
    vault.write("Note.md", "Momentum damps the zigzag across a narrow valley. " * 30)
    server.answer = lambda body: (200, completion(json.dumps(Model().content(body)), tokens_in=512))
    assert "context is too short" in ask(vault, server).stderr and suggested(vault) == {}


def test_keys_and_headers_that_were_set_for_other_servers_are_not_sent(vault, server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "DRILLBOOK_API_KEY"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Secret: {KEY}\nAuthorization: Bearer {KEY}")
    with Server() as other:
        for name in ("DRILLBOOK_URL", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, other.url)
        assert "with no key" in ask(vault, server).stdout
    assert len(server.headers) == 2 and KEY not in str(server.headers) and other.bodies == []


def test_the_key_goes_to_its_server_and_is_never_printed_or_stored(vault, server, monkeypatch, computers):
    given = {"DRILLBOOK_URL": server.url, "DRILLBOOK_MODEL": "m", "DRILLBOOK_API_KEY": KEY, "OPENAI_LOG": "debug"}
    for name, value in given.items():
        monkeypatch.setenv(name, value)
    printed, echoes = "", [error(400, f"Bad: {KEY}"), error(401, KEY[:12]), (200, completion(KEY)), (404, KEY)]
    for answer in (*(lambda body, each=each: each for each in echoes), Model({f"Is it {KEY}?": ["zigzag"]})):
        server.answer = answer
        result = run("ask", vault.root, env=None if printed else dict(os.environ))  # OPENAI_LOG needs a new Python
        printed += result.stdout + result.stderr
    assert {each["authorization"] for each in server.headers} == {f"Bearer {KEY}"}
    stored = b"".join(path.read_bytes() for path in (vault.ledger, *computers.rglob("*")) if path.is_file())
    assert "Bad: [key]" in printed and KEY[:12] not in printed and KEY.encode() not in stored


def test_a_redirect_is_not_followed(vault, server):
    with Server() as other:
        server.answer = lambda body: (307, "", {"Location": f"{other.url}/chat/completions"})
        assert "redirects" in ask(vault, server).stderr and other.bodies == []


def test_a_local_address_is_reached_without_a_proxy(vault, server, monkeypatch):
    with Server() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert ask(vault, server).returncode == 0 and proxy.bodies == []


def test_nothing_in_a_vault_chooses_the_address_and_no_other_command_sends(vault, server, monkeypatch):
    vault.write(".env", f"DRILLBOOK_URL={server.url}\nOPENAI_BASE_URL={server.url}\n")
    vault.write("Other.md", f"---\ndrillbook:\n  url: {server.url}\n---\nCapital of Peru? :: Lima")
    assert "No address is chosen" in run("ask", ".", "--model", "m", cwd=vault.root).stderr
    monkeypatch.setenv("DRILLBOOK_URL", server.url)
    monkeypatch.setenv("DRILLBOOK_MODEL", "m")
    for command in (["build", "-o", vault.package], ["cards"], ["check"], ["ask", "--requests", "out.jsonl"]):
        run(*command, vault.root, cwd=vault.root.parent)
    assert server.bodies == []


def test_openais_key_is_for_openai_alone(monkeypatch):
    """Choosing an address sends nothing."""
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    addresses = ["https://api.openai.com/v1/", "https://api.openai.com.example/v1", "http://api.openai.com/v1"]
    assert [chosen_endpoint(url, "m").key for url in addresses] == [KEY, "", ""]
    assert KEY not in repr(chosen_endpoint(addresses[0], "m"))


@pytest.mark.parametrize(
    ("url", "key_from"),
    [
        (f"https://me:{KEY[:12]}@models.example/v1", None),
        (f"https://models.example/v1?key={KEY}", None),
        ("http://models.example/v1", "MY_KEY"),
        ("https://models.example/v1", KEY),
        ("localhost:11434", None),
    ],
)
def test_an_address_that_would_expose_a_key_is_refused(url, key_from, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    with pytest.raises(DrillbookError) as refusal:
        chosen_endpoint(url, "m", key_from)
    assert KEY[:12] not in str(refusal.value)
