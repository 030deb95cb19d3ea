"""Renders the Markdown of one card, and gathers the media, footnotes and problems that it meets."""

import hashlib
import re
from collections.abc import Sequence
from html import escape
from urllib.parse import unquote

from drillbook.cards.page import Page
from drillbook.deck.render import media
from drillbook.deck.render.anki_text import inert
from drillbook.deck.render.code import code_html
from drillbook.deck.render.diagram import DRAWN_BY_PLUGINS, draw_diagram
from drillbook.deck.render.doubts import Doubt, Remark, doubt_html
from drillbook.deck.render.formula import formula_html, text_html
from drillbook.deck.render.links import link_url, note_url
from drillbook.deck.render.literal_marks import TEXT_GUARD, guarded, with_comparisons_escaped
from drillbook.deck.render.sanitize import sanitize
from drillbook.deck.render.tokens import CardRenderer
from drillbook.maths.syntax.tex import fingerprint
from drillbook.model import limits
from drillbook.model.card_content import BLANK_START
from drillbook.model.placed_correction import CORRECTED
from drillbook.model.problems import Refused, shorten
from drillbook.model.rendered_card import Media
from drillbook.notes.markdown.lexer import mask
from drillbook.notes.markdown.markdown import is_unmarked, parser
from drillbook.notes.markdown.percent import with_percent_signs
from drillbook.notes.markdown.spans import MASK, OPEN, Span
from drillbook.notes.markdown.wikilink import Wikilink, parse_wikilink
from drillbook.notes.vault.attachments import IMAGES, MEDIA, extension, missing_file
from drillbook.notes.vault.library import Library

_RENDERER = CardRenderer()
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_VIDEO_PAGE = re.compile(r"https?://(?:[\w-]+\.)?(?:youtube\.com|youtu\.be|vimeo\.com|twitter\.com|x\.com)/")
_MAY_OPEN_BLOCK = re.compile(r"[-+*>#_<\s]|\d+[.)]|\[")


class RenderContext:
    """Make one for each card, since it counts that card's embeds and numbers its footnotes."""

    def __init__(
        self, page: Page, library: Library, doubts: Sequence[Remark] = (), damaged: frozenset[str] = frozenset()
    ) -> None:
        """`damaged` are the fingerprints of formulas that are not to be shown."""
        self.note, self.macros, self.library = page.note, page.analysis.macros, library
        self.direction, self._furigana = page.direction, page.syntax.furigana
        self.damaged, self._doubts = damaged, doubts
        self._shown_doubts: set[Remark] = set()
        self.media: dict[str, Media] = {}
        self.troubles: list[tuple[str, Refused]] = []  # each with the Markdown that caused it
        self.footnotes: dict[str, str] = {}
        self.holds_html = False
        self._embedding: list[tuple[str, str]] = []
        self._embeds = self._characters = 0

    def html(self, markdown: str, asks: bool = False, is_inline: bool = False) -> str:
        """On a side that `asks`, a folded callout stays folded. Text that `is_inline` opens with no block."""
        if not markdown:
            return ""
        self.holds_html = False
        html = self._render(guarded(markdown, is_inline), folds=asks).replace(TEXT_GUARD, "")
        return inert(sanitize(html, self._packaged_source) if self.holds_html else html)

    def separate_html(self, markdown: str) -> str:
        """For one of a drill's many variants, each of which has the limits of a card."""
        self._embeds = self._characters = 0
        return self.html(markdown)

    def footnotes_html(self) -> str:
        """The footnotes that the sides rendered so far refer to."""
        items = "".join(f"<li>{self.html(text, is_inline=True)}</li>" for text in list(self.footnotes.values()))
        return f'<ol class="footnotes">{items}</ol>' if items else ""

    def _render(self, markdown: str, inline: bool = False, folds: bool = False) -> str:
        self._characters += len(markdown)
        if self._characters > limits.CARD_CHARACTERS:
            raise Refused(
                "too-large", f"A card of over {limits.CARD_CHARACTERS:,} characters was left out.", "Split it."
            )
        masked = mask(markdown)
        text = "\n".join(with_comparisons_escaped(masked.lines))
        is_a_fence = text.startswith(OPEN) and masked.spans[0].kind == "fence"
        is_one_line = inline or not ("\n" in text or is_a_fence or _MAY_OPEN_BLOCK.match(text))
        if is_one_line and text.startswith(OPEN) and not inline:
            text = text.rstrip(" \t")
        if is_one_line and is_unmarked(text):
            pieces = MASK.split(text)
            pieces[::2] = map(text_html, pieces[::2])
            pieces[1::2] = [self.span_html(masked.spans[int(number)]) for number in pieces[1::2]]
            return "".join(pieces).rstrip("\n")
        env = {
            "spans": masked.spans,
            "lines": masked.lines,
            "rendering": self,
            "folds": folds,
            "furigana": self._furigana,
        }
        if self.note.document.references:
            env["references"] = self.note.document.references
        tokens = parser().parseInline(text, env) if is_one_line else parser().parse(text, env)
        if len(tokens) == 3 and tokens[0].type == "paragraph_open":  # a lone paragraph needs no tags
            tokens = tokens[1:2]
        return str(_RENDERER.render(tokens, parser().options, env)).rstrip("\n")

    def span_html(self, span: Span) -> str:
        """A formula, code, a link, an embed or a tag."""
        match span.kind:
            case "maths" | "display" if self.damaged and fingerprint(span.text) in self.damaged:
                return media.placeholder_html("a formula that is damaged in the note")
            case "maths" | "display":
                html = formula_html(self.macros.expand(with_percent_signs(span.text)), span.kind == "display")
                return html + self._doubts_beside(span.text) if self._doubts else html
            case "code":
                return f"<code>{escape(span.text, quote=False)}</code>"
            case "fence":
                return self._fence(span)
            case "link":
                return self._wikilink(parse_wikilink(span.text))
            case "embed":
                return self._embed(parse_wikilink(span.text), span.markdown)
            case "tag":
                return f'<span class="tag">#{escape(span.text)}</span>'
        return ""

    def _doubts_beside(self, formula: str) -> str:
        # A formula that asks, such as "x = ?", would get its answer from the correction.
        doubts = [doubt for doubt in self._doubts if fingerprint(formula) in doubt.beside and "\\;?" not in formula]
        self._shown_doubts.update(doubts)
        has_several_lines = formula.count("=") > 1 or "\\\\" in formula
        return "".join(self._remark("span", doubt, has_several_lines) for doubt in doubts)

    def other_doubts_html(self) -> str:
        """For the foot of the back: those that no formula has had beside it."""
        others = [doubt for doubt in self._doubts if doubt not in self._shown_doubts]
        return inert("".join(dict.fromkeys(self._remark("div", doubt, names_its_line=True) for doubt in others)))

    def _remark(self, tag: str, remark: Remark, names_its_line: bool) -> str:
        if not isinstance(remark, Doubt):
            return f'<{tag} class="corrected">{CORRECTED}</{tag}>'
        opening = '<span class="doubt">' if tag == "span" else "<div>"
        return f"{opening}{self._doubt(remark, names_its_line)}</{tag}>"

    def _doubt(self, doubt: Doubt, names_its_line: bool) -> str:
        doubts, self._doubts = self._doubts, ()  # an explanation may quote the doubted formula
        html = doubt_html(doubt, lambda markdown: self._render(markdown, inline=True), names_its_line)
        self._doubts = doubts
        return html

    def _wikilink(self, link: Wikilink) -> str:
        label = text_html(link.label) if set("$*_`").isdisjoint(link.label) else self._render(link.label, inline=True)
        return f'<a href="{self._url(link.target, link.anchor)}">{label}</a>'

    def link_address(self, address: str) -> str:
        """Where a Markdown link leads: out to the web, or to a note in Obsidian."""
        target, _, anchor = unquote(address).partition("#")
        return escape(address) if _SCHEME.match(address) else self._url(target, anchor)

    def _url(self, target: str, anchor: str) -> str:
        return link_url(target, anchor) if target else note_url(self.note.source, anchor)

    def image_html(self, address: str, options: list[str]) -> str:
        """A Markdown picture, from the web or from the vault."""
        if _VIDEO_PAGE.match(address):
            return f'<a href="{escape(address)}">{escape(address)}</a>'
        if address.startswith(("http://", "https://", "data:image/")):
            return media.image_html(address, options)
        target, _, anchor = unquote(address).partition("#")
        return self._embed(Wikilink(target, anchor, tuple(options)), address)

    def footnote_html(self, label: str, inline_text: str) -> str:
        """The number that refers to a footnote."""
        text = inline_text or self.note.document.footnotes.get(label)
        if not text:
            return escape(f"[^{label}]")
        self.footnotes.setdefault(text, text)
        return f"<sup>[{list(self.footnotes).index(text) + 1}]</sup>"

    def _trouble(self, written: str, code: str, message: str, fix: str) -> str:
        self.troubles.append((written, Refused(code, message, fix)))
        return media.placeholder_html(shorten(written.strip("![]").partition("|")[0]))

    def _embed(self, link: Wikilink, written: str) -> str:
        self._embeds += 1
        if self._embeds > limits.EMBEDS_PER_CARD or len(self._embedding) > limits.EMBED_DEPTH:
            limit = f"{limits.EMBEDS_PER_CARD} embeds, or embeds more than {limits.EMBED_DEPTH} deep,"
            raise Refused("too-deep", f"A card with more than {limit} was left out.", "Link to some of them instead.")
        source = self.library.find(link.target, self.note.source) if link.target else self.note.source
        kind = extension(source or link.target)
        if source is None:
            missing = missing_file(link.target)
            return self._trouble(written, missing.code, missing.message, missing.fix)
        if kind == ".md" or source == self.note.source:
            return self._embedded_note(source, link.anchor, written)
        if kind not in MEDIA:
            return self._trouble(
                written, "broken-embed", f"A card cannot show {link.target}.", "Embed a picture of it."
            )
        if (name := self._package(source)) is None:
            message = f"{link.target} cannot be read, or is over {limits.MEDIA_BYTES // 2**20} MB."
            return self._trouble(written, "missing-media", message, "Check the file.")
        return media.image_html(name, link.options) if kind in IMAGES else media.sound_html(name)

    def _package(self, source: str) -> str | None:
        if not (digest := self.library.digest(source)):
            return None
        name = media.media_name(source, digest)
        self.media[name] = Media(name, source)
        return name

    def _packaged_source(self, address: str) -> str | None:
        if address in self.media or address.startswith(("http://", "https://")):
            return address
        source = self.library.find(unquote(address), self.note.source)
        if source and extension(source) in MEDIA:
            return self._package(source)
        self._trouble(
            address, "missing-media", f"{shorten(address)} is not in the vault.", "Add the file, or mend the link."
        )
        return None

    def _embedded_note(self, source: str, anchor: str, written: str) -> str:
        if (source, anchor) in self._embedding:
            return self._trouble(written, "broken-embed", f"{written} embeds itself.", "Make one of the embeds a link.")
        note = self.note if source == self.note.source else self.library.note(source)
        if note is None or note.is_drawing:
            reason = "is a drawing, which a card cannot show" if note else "could not be read"
            return self._trouble(written, "broken-embed", f"{source} {reason}.", "Embed a picture of it.")
        if (markdown := note.excerpts.markdown(anchor)) is None:
            return self._trouble(written, "broken-embed", f"{source} has no {anchor}.", "Mend the link.")
        outer = self.note, self.macros
        self.note, self.macros = note, self.macros.for_embedded(note.source, note.document.formulas)
        self._embedding.append((source, anchor))
        html = self._render(markdown)
        self._embedding.pop()
        self.note, self.macros = outer
        return f'<div class="embed">{html}</div>'

    def _fence(self, span: Span) -> str:
        if BLANK_START in span.text:  # a cloze in a diagram's source asks for that source
            return code_html(span.text, span.language)
        if span.language == "mermaid":
            return self._diagram(span)
        if span.language in DRAWN_BY_PLUGINS:
            message = f"A {span.language} block is shown as its source."
            self.troubles.append((span.markdown, Refused("diagram", message, "Embed a picture of it.")))
        return code_html(span.text, span.language)

    def _diagram(self, span: Span) -> str:
        try:
            svg = draw_diagram(span.text)
        except Refused as trouble:
            self.troubles.append((span.markdown, trouble))
            return code_html(span.text, "") + f'<div class="hint">{escape(trouble.fix)}</div>'
        name = media.media_name("diagram.svg", hashlib.sha256(svg.encode()).hexdigest()[:16])
        self.media[name] = Media(name, text=svg)
        return f'<img class="diagram" src="{name}">'
