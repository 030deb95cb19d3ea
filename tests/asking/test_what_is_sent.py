"""Private text never reaches a request."""

import pytest

OPEN = "Momentum damps the zigzag across a valley."
PRIVATE = {
    "comment": "Decay shrinks %% SECRET %% weights.",
    "long comment": "%%\nSECRET one\n\n# SECRET two\n%%",
    "html": "Decay shrinks <!-- SECRET --> weights.\n\n<!--\nSECRET\n\nSECRET\n-->",
    "unclosed": "Decay shrinks. %% SECRET\n\n# SECRET\n\nSECRET stays hidden.",
    "unclosed html": "<!-- SECRET\n\nSECRET stays hidden.",
    "tex": "$$a = b % SECRET\n+ c$$\n\nSo $x = 1 %SECRET$ holds.",
    "tex rows": "$$\\begin{align} a &= b \\\\ % SECRET \\\\ SECRET\n c &= d \\\\\n e &= f % SECRET\n\\end{align}$$",
    "over rows": "$$\\begin{align} a &= b \\\\\n%%\nSECRET &= 1 \\\\\nSECRET &= 2 \\\\\n%%\n e &= f \\end{align}$$",
    "html in tex": "$$a = b <!-- SECRET -->$$",
    "out of a formula": "$$a = b %% SECRET$$\n\nSECRET stays hidden.\n\n%%",
    "between prices": "It costs $5 %% SECRET %% or 6$ at most.",
    "in a heading": "## Decay %% SECRET %% $x % SECRET$\n\nIt shrinks the weights.",
    "in a table": "| a $x % SECRET$ | b %% SECRET %% |\n|---|---|\n| one two | <!-- SECRET --> three |",
    "in a title": "> [!note] Decay %% SECRET %%\n> It shrinks <!-- SECRET --> weights.",
    "in a link": "See [[Decay|decay %% SECRET %%]] for more.",
    "in a fence": "```ad-note\nDecay shrinks. %% SECRET %%\n```\n\n```mermaid\n%% SECRET\ngraph TD\n```",
    "skipped line": "%% drillbook: skip %%\nSECRET one. SECRET two.\n\nSECRET three. %% drillbook: skip %%",
    "skipped section": "%% drillbook: skip %%\n## SECRET\n\nSECRET one.\n\n### Below\n\nSECRET two.",
    "skipped callout": "%% drillbook: skip %%\n> [!note] SECRET\n> SECRET one.\n>\n> SECRET two.",
    "skipped list": "%% drillbook: skip %%\n- SECRET one\n  - SECRET two\n- SECRET three",
    "skipped table": "%% drillbook: skip %%\n| SECRET | b |\n|---|---|\n| SECRET | d |",
    "embeds": "![[SECRET]]\n\nDecay ![[SECRET#Part]] shrinks ![a](SECRET.png) the [weights](https://SECRET.example).",
    "schedule": "Capital? :: Lima <!--SR:!2024-01-01,3,250 SECRET--> ^SECRET",
}


@pytest.mark.parametrize("text", PRIVATE.values(), ids=PRIVATE)
def test_private_text_is_in_no_request(files, vault, text):
    vault.write("drillbook.toml", 'exclude = ["SECRET.md"]')
    vault.write("SECRET.md", "# Part\n\nSECRET words of another note.")
    vault.write("Note.md", f"{OPEN}\n\n{text}\n")
    sent = files.sent()
    assert OPEN in sent and "SECRET" not in sent


@pytest.mark.parametrize(
    "top",
    ["---\ntitle: SECRET\n---\n", "\n---\ntitle: SECRET\n---\n", "---\ntitle: SECRET\n", "---\na: [SECRET\n---\n"],
)
def test_frontmatter_is_not_sent_even_if_it_is_malformed(files, vault, top):
    vault.write("Note.md", f"{top}\n{OPEN}\n")
    sent = files.sent()
    assert OPEN in sent and "SECRET" not in sent


def test_text_around_what_is_private_is_still_sent(files, vault):
    text = "Write `%%` for a comment.\n\n- one %% drillbook: skip %%\n- two is $50\\%$\n\nSee [[Decay|the decay]] too."
    vault.write("Note.md", text)
    assert files.sent() == "Note: Note\n[1] Write `%%` for a comment.\n[2] - two is $50\\%$\n[3] See the decay too."


def test_an_unclosed_comment_is_pointed_out(files, vault):
    vault.write("Note.md", f"{OPEN}\n\n%% open")
    files.requests()
    assert files.last.stderr.startswith("Note.md:3: A comment is never closed")


def test_excluded_notes_are_not_sent_even_when_named(files, vault):
    vault.write("drillbook.toml", 'exclude = ["Private"]\nexclude_tags = ["mine"]')
    notes = {
        "Private/A.md": "",
        "Off.md": "---\ndrillbook: false\n---\n",
        "Tagged.md": "#mine\n\n",
        "Templates/T.md": "",
    }
    for name, top in notes.items():
        vault.write(name, f"{top}SECRET words that would make a fine card.")
    assert "SECRET" not in files.sent() + files.sent("Private")
    for name in notes:
        assert files.requests(name) == [] and "not sent" in files.last.stderr


def test_a_diary_is_sent_only_when_its_folder_is_named(files, vault):
    vault.write("Days/2024-03-01.md", "Today the lecture covered saddle points.")
    assert "saddle" not in files.sent() and "diary" in files.last.stderr
    assert "saddle" in files.sent("Days") and "zigzag" not in files.sent("Days")


def test_a_list_of_links_is_left_out_but_not_a_text_that_follows_its_contents(files, vault):
    prose = "Weight decay adds the squared length of the weights to the loss, and so keeps them small."
    vault.write(
        "Note.md", f"## Contents\n\n- [[Decay]]\n\n{prose}\n\n## Use\n\n{OPEN}\n\n## See also\n\n- [[Dropout]]\n"
    )
    sent = files.sent()
    assert prose in sent and "Dropout" not in sent
