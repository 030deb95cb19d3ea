"""How each of markdown-it's tokens is written as HTML. What needs the vault is left to `env["rendering"]`."""

import re
from collections.abc import Sequence
from html import escape

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

from drillbook.deck.render.formula import text_html
from drillbook.deck.render.literal_marks import TEXT_GUARD
from drillbook.deck.render.sanitize import known_tags_only
from drillbook.model.card_content import BLANK_START
from drillbook.model.card_kinds import full_name
from drillbook.notes.markdown.spans import MASK

Tokens = Sequence[Token]

_WIDEST_NUMBER_IN_THE_MARGIN = 99
_BARE_TAG = re.compile(r"<(\w++)>\n?")
_NEVER_CLOSED = ("br", "hr", "wbr")


def callout_opening(callout_type: str, element: str = "div") -> str:
    """The opening tag of a callout's frame."""
    return f'<{element} class="callout" data-callout="{escape(full_name(callout_type).lower())}">'


class CardRenderer(RendererHTML):
    """markdown-it calls the method that has the name of a token's type."""

    def text(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return text_html(tokens[idx].content)

    def softbreak(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        beside = (token.meta["span"].kind for token in tokens[max(0, idx - 1) : idx + 2] if token.type == "span")
        return "\n" if "display" in beside else "<br>"

    def span(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return str(env["rendering"].span_html(tokens[idx].meta["span"]))

    def image(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        token = tokens[idx]
        return str(env["rendering"].image_html(_unmasked(str(token.attrs["src"]), env), token.content.split("|")))

    def link_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return f'<a href="{env["rendering"].link_address(_unmasked(str(tokens[idx].attrs["href"]), env))}">'

    def code_inline(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return f"<code>{escape(_unmasked(tokens[idx].content, env), quote=False)}</code>"

    def code_block(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return f'<pre class="code"><code>{escape(_unmasked(tokens[idx].content, env), quote=False)}</code></pre>'

    def html_inline(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        if _only_names_a_tag(tokens, idx, env):
            return text_html(tokens[idx].content)
        env["rendering"].holds_html = True
        html = known_tags_only(tokens[idx].content)
        return MASK.sub(lambda mask: env["rendering"].span_html(env["spans"][int(mask[1])]), html)

    html_block = html_inline

    def ordered_list_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        """Markdown counts on from the first number. Years, or steps in another order, must keep their own."""
        opening = tokens[idx]
        end = next(at for at in range(idx + 1, len(tokens)) if tokens[at].level == opening.level)
        items = [item for item in tokens[idx:end] if item.type == "list_item_open" and item.level == opening.level + 1]
        numbers = [int(item.info) for item in items]
        if len(set(numbers)) == len(numbers):  # a number that recurs leaves the counting to Markdown
            for item, number, before in zip(items[1:], numbers[1:], numbers, strict=False):
                if number != before + 1:
                    item.attrSet("value", number)
        if max(numbers) > _WIDEST_NUMBER_IN_THE_MARGIN:
            opening.attrSet("style", "list-style-position: inside")
        return self.renderToken(tokens, idx, options, env)

    def blockquote_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        token = tokens[idx]
        element = "blockquote" if not token.info else "details" if _stays_folded(token, env) else "div"
        env.setdefault("quotes", []).append(element)
        return callout_opening(token.info, element) if token.info else "<blockquote>"

    def blockquote_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return f"</{env['quotes'].pop()}>"

    def callout_title_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        classes = "callout-title"
        if env["quotes"][-1] == "details":
            tokens[idx].tag = tokens[idx + 2].tag = "summary"
            classes += " tappable"  # or a phone would flip the card
        default_title = "" if tokens[idx + 1].content else escape(full_name(tokens[idx].info))
        return f'<{tokens[idx].tag} class="{classes}">{default_title}'

    def furigana(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        pairs = (f"{escape(base)}<rt>{escape(reading)}</rt>" for base, reading in tokens[idx].meta["pairs"])
        return f"<ruby>{''.join(pairs)}</ruby>"

    def table_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return '<div class="scroll"><table>'

    def table_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return "</table></div>"

    def footnote_reference(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return str(env["rendering"].footnote_html(tokens[idx].info, _unmasked(tokens[idx].content, env)))

    def footnote_definition(self, tokens: Tokens, idx: int, options: OptionsDict, env: EnvType) -> str:
        return ""


def _stays_folded(callout: Token, env: EnvType) -> bool:
    """On a side that asks, unless the blank to be filled is in it."""
    if not (env["folds"] and callout.meta["folded"]):
        return False
    start, end = callout.map or (0, 0)
    return BLANK_START not in _unmasked("\n".join(env["lines"][start:end]), env)


def _only_names_a_tag(tokens: Tokens, idx: int, env: EnvType) -> bool:
    """As in `Vec<U>` and "What does <table> do?": it is never closed, and does not open on a word that it formats."""
    tag = _BARE_TAG.fullmatch(tokens[idx].content)
    if tag is None or tag[1].lower() in _NEVER_CLOSED:
        return tag is not None and "".join(env["lines"]).removeprefix(TEXT_GUARD) == tag[0].strip()
    if "closed_tags" not in env:
        env["closed_tags"] = set(re.findall(r"</(\w+)>", "".join(env["lines"]).lower()))
    is_in_a_word = len(tag[1]) == 1 and idx > 0 and tokens[idx - 1].content[-1:].isalnum()
    formats = idx + 1 < len(tokens) and not re.match(r"[\s?.,:;)]", tokens[idx + 1].content)
    return tag[1].lower() not in env["closed_tags"] and (is_in_a_word or not formats)


def _unmasked(text: str, env: EnvType) -> str:
    # In an address, markdown-it has percent-encoded the mask.
    text = text.replace("%EF%B7%90", "\ufdd0").replace("%EF%B7%91", "\ufdd1") if "%EF%B7" in text else text
    spans = env["spans"]
    return MASK.sub(lambda mask: spans[int(mask[1])].markdown if int(mask[1]) < len(spans) else "", text)
