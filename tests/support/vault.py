"""A vault on disk, and the ways that tests look at it."""

import json
import shutil

from drillbook.build.options import Options
from drillbook.build.stages import build, plan_build
from tests.support.needs import ROOT
from tests.support.once import warm_cache


def copy_example(target):
    shutil.copytree(ROOT / "notes", target, ignore=shutil.ignore_patterns("*.ledger"), dirs_exist_ok=True)


def copy_read_example(target):
    """The example vault with a warm cache, for a test that is not about reading it."""
    copy_example(target)
    warm_cache(target)


class TestVault:
    __test__ = False

    def __init__(self, root):
        self.root = root
        self.package = root.parent / "deck.apkg"
        (root / ".obsidian").mkdir(parents=True, exist_ok=True)

    @property
    def ledger(self):
        return self.root / "drillbook.ledger"

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def edit(self, name, old, new):
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def plugin(self, **settings):
        self.write(".obsidian/plugins/obsidian-spaced-repetition/data.json", json.dumps({"settings": settings}))

    def plan(self, text=None, drills="none", **options):
        if text is not None:
            self.write("Note.md", text)
        plan = plan_build(self.root, Options(drills=drills, **options))
        assert not [problem for problem in plan.problems if problem.code == "internal"]
        return plan

    def build(self, part="", drills="none", **options):
        return build(self.root / part, self.package, Options(drills=drills, **options))

    def cards(self, text=None, kind=None):
        return [note.card for note in self.plan(text).outcome.issued if kind in (None, note.entry.kind)]

    def offers(self, text=None, kind=None):
        """The cards that are in the deck or suggested."""
        plan = self.plan(text)
        cards = (note.card for note in (*plan.outcome.issued, *plan.suggested))
        return sorted((card for card in cards if kind in (None, card.kind)), key=lambda card: card.line)

    def formed(self, text=None, kind=None):
        """The same with the cards that are passed over, and can be accepted anyway."""
        outcome = self.plan(text).outcome
        cards = (note.card for note in (*outcome.issued, *outcome.left_out))
        return sorted((card for card in cards if kind in (None, card.kind)), key=lambda card: card.line)

    def pairs(self, text=None):
        return [(card.front, card.back) for card in self.cards(text)]

    def html(self, text=None):
        return [note.rendered.fields for note in self.plan(text).outcome.issued]

    def codes(self, text=None):
        return [problem.code for problem in self.plan(text).problems]

    def guids(self, text=None, **options):
        """Builds, and returns each card's guid by its front."""
        if text is not None:
            self.write("Note.md", text)
        return {note.card.front: note.entry.guid for note in self.build(**options).outcome.issued}
