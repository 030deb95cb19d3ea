"""Finds a quoted piece again in today's note. To find nothing is better than to find another fact."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from drillbook.cards.quotes.quotable import LOOKS_ALIKE, Excerpt, Quotable
from drillbook.cards.quotes.words import Wording, sketch_of
from drillbook.model.anchor import likeness
from drillbook.model.schema import QuotedPiece

_TELLING = 6  # words; fewer stand in many places by chance
_SAME_SURROUNDINGS, _NEARLY_THE_SAME = 0.7, 0.85
_MOST_TRIED = 20  # places
_LONGEST_HOST = 2.5  # times the quoted piece; a longer one has taken it in, and is no edit of it


class Found(NamedTuple):
    """Where a quoted piece stands now. It may have been split into several."""

    excerpts: list[Excerpt]
    is_untouched: bool
    fit: float  # the more the surer
    signs: int  # how much of what stood around it still does


def find_again(note: Quotable, quoted: QuotedPiece) -> Found | None:
    """None if it has gone."""
    return max((*_untouched(note, quoted), *_edited(note, quoted)), key=lambda found: found.fit, default=None)


def _signs_of_its_place(note: Quotable, quoted: QuotedPiece, first: int, last: int) -> tuple[int, float]:
    """How many of the text before, the text after and the heading are as they were, and how alike they are in all."""
    pairs = (quoted.before, note.before(first)), (quoted.after, note.after(last)), (quoted.heading, note.heading(first))
    alike = [likeness(old, new) for old, new in pairs]
    # Two edges of a note are alike, and so are two places under no heading. That shows little.
    telling = sum(each >= _SAME_SURROUNDINGS for each, (old, _) in zip(alike, pairs, strict=True) if old)
    return telling + (min(alike[:2]) >= _SAME_SURROUNDINGS), sum(alike)


def _was_another(note: Quotable, quoted: QuotedPiece, number: int) -> bool:
    """Whether the piece stood in the note beside the quoted one, as the null space does beside the column space."""
    own = likeness(quoted.host, note.sketches[number])
    return any(likeness(other, note.sketches[number]) > own for other in quoted.look_alikes)


def _untouched(note: Quotable, quoted: QuotedPiece) -> Iterator[Found]:
    words = Wording(quoted.text).texts
    places = [place for place, _ in zip(note.places_of(quoted.text), range(10 * _MOST_TRIED), strict=False)]
    for excerpts in places:
        first, last = excerpts[0].number, excerpts[-1].number
        signs, surroundings = _signs_of_its_place(note, quoted, first, last)
        whole = [Excerpt(number) for number, _ in excerpts]
        hosts = "".join(note.sketches[first : last + 1])
        same_host = likeness(quoted.host, hosts) if quoted.host else float(whole == excerpts or bool(quoted.part))
        if quoted.host:
            if quoted.host in quoted.look_alikes:  # it stood twice
                is_it = signs >= 2
            elif same_host == 1:
                is_it = signs > 0 or len(quoted.host) >= _TELLING or len(places) == 1
            else:
                is_known = (len(words) >= 2 * _TELLING or signs > 0) and (len(words) >= _TELLING or signs > 1)
                is_it = (is_known or (same_host >= LOOKS_ALIKE and signs > 0)) and not _was_another(note, quoted, first)
        else:  # it was recovered from a package, which holds no surroundings
            is_it = len(places) == 1 or same_host == 1
        if is_it:
            has_grown = not quoted.part and len(hosts) <= _LONGEST_HOST * max(len(words), _TELLING)
            shown = whole if has_grown else [*excerpts[:-1], _to_its_end(note, quoted, excerpts[-1])]
            is_in_its_place = excerpts[0].part == quoted.part  # of a word that its sentence has twice
            fit = 1 + same_host + surroundings + 0.01 * is_in_its_place
            yield Found(shown, _words_of(note, shown) == words, fit, signs)


def _to_its_end(note: Quotable, quoted: QuotedPiece, excerpt: Excerpt) -> Excerpt:
    """A part that ended its sentence still does, so "red and green" takes in "and blue"."""
    length = len(note.wordings[excerpt.number].words)
    if excerpt.part and quoted.part[1:] == (len(quoted.host),) and length - excerpt.part[1] <= _TELLING:
        return note.excerpt(excerpt.number, excerpt.part[0], length)
    return excerpt


def _edited(note: Quotable, quoted: QuotedPiece) -> Iterator[Found]:
    host = quoted.host or sketch_of(Wording(quoted.text).texts)
    for first, last in _runs_like(note, host):
        alike = note.likeness_to(quoted, first, last)
        signs, surroundings = _signs_of_its_place(note, quoted, first, last)
        needed = 2 if host in quoted.look_alikes or len(host) < _TELLING else 0 if alike >= _NEARLY_THE_SAME else 1
        if alike < LOOKS_ALIKE or signs < needed or any(_was_another(note, quoted, n) for n in range(first, last + 1)):
            continue
        if not (quoted.part and quoted.host):
            yield Found(list(map(Excerpt, range(first, last + 1))), False, 2 * alike + surroundings - 0.1, signs)
        elif first == last and (part := _same_part(quoted, note.sketches[first])):
            yield Found([note.excerpt(first, *part)], False, 2 * alike + surroundings - 0.1, signs)


def _runs_like(note: Quotable, host: str) -> Iterator[tuple[int, int]]:
    """Each piece that is like it, alone and with a neighbour, since a sentence may have been split in two."""
    for number in note.alike(host)[:_MOST_TRIED]:
        yield number, number
        for first in range(max(0, number - 1), min(number + 1, len(note.pieces) - 1)):
            together = likeness(host, note.sketches[first] + note.sketches[first + 1])
            if together > max(_NEARLY_THE_SAME - 0.1, likeness(host, note.sketches[number]) + 0.1):
                yield first, first + 1


def _same_part(quoted: QuotedPiece, host: str) -> tuple[int, int] | None:
    """The words that stand between those which stood before the part and after it."""
    (first, end), start, stop = quoted.part, 0, len(host)
    for operation, old_start, old_end, new_start, new_end in SequenceMatcher(
        None, quoted.host, host, autojunk=False
    ).get_opcodes():
        if old_start <= first < old_end:
            start = new_start + (first - old_start if operation == "equal" else 0)
        if old_start < end <= old_end:
            stop = new_start + end - old_start if operation == "equal" else new_end
    return (start, stop) if start < stop else None


def _words_of(note: Quotable, excerpts: list[Excerpt]) -> tuple[str, ...]:
    return tuple(word for number, part in excerpts for word in note.wordings[number].texts[slice(*part or (None,))])
