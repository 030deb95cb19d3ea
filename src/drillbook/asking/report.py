"""What the learner is told before and after a run."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from drillbook.asking.endpoint import Endpoint
from drillbook.asking.requests import Purpose
from drillbook.asking.session import Outlook
from drillbook.asking.tally import Cost, Failed, Tally
from drillbook.model.problems import count

NOTHING_OPEN = "Nothing is left to ask: a model has seen every section that holds something without a card."
_PLACES_LISTED = 3


def announcement(outlook: Outlook, endpoint: Endpoint) -> Iterator[str]:
    """What will go where."""
    key = f"with the key from {endpoint.key_variable}" if endpoint.key else "with no key"
    yield f"To send: {outlook.in_words()}."
    if outlook.later_requests:
        later = count(outlook.later_requests, "more request")
        yield f"To check the questions, up to {later} of about {outlook.later_tokens:,} tokens will follow."
    yield f"They go to {endpoint.address}, for the model {endpoint.model}, {key}."


def results(tally: Tally) -> Iterator[str]:
    """What each sort of request has cost, and what came of it."""
    if cost := tally.costs.get(Purpose.QUESTIONS):
        yield f"The model wrote {count(tally.questions, 'question')} ({_spent(cost)})."
        if tally.repeated or tally.unusable:
            yield f"  Dropped: {tally.repeated:,} that a card asks already, {tally.unusable:,} that made no sense."
        yield from _by_reason(tally.failed_cheap_checks)
    if cost := tally.costs.get(Purpose.CHECK):
        passed = count(tally.passed, "question")
        yield f"The second request passed {passed} and caught {tally.caught.total():,} ({_spent(cost)})."
        yield from _by_reason(tally.caught)
    if cost := tally.costs.get(Purpose.SYMBOLS):
        yield f"The model gave the ranges of {count(tally.drills_set_up, 'suggested drill')} ({_spent(cost)})."
        if tally.drills_not_numbers:
            yield f"  {tally.drills_not_numbers:,} more: it says that their symbols are not numbers."
        if tally.drills_unfit:
            yield f"  {tally.drills_unfit:,} more: its ranges did not work, and were dropped."
    if tally.doubts:
        yield f"The model doubts {count(tally.doubts, 'line')} of your notes. See why with: drillbook check PATH"


def failures(tally: Tally) -> Iterator[str]:
    """Each reason once, with the first places where it was met."""
    by_message = defaultdict[str, list[Failed]](list)
    for failed in sorted(tally.failed, key=lambda each: (each.source, each.line)):
        by_message[failed.message].append(failed)
    for message, alike in by_message.items():
        places = ", ".join(f"{each.source}:{each.line}" for each in alike[:_PLACES_LISTED])
        more = f" and {len(alike) - _PLACES_LISTED:,} more" if len(alike) > _PLACES_LISTED else ""
        yield f"{places}{more}: {message}"


def _spent(cost: Cost) -> str:
    about = "about " if cost.is_estimated else ""
    return f"{count(cost.requests, 'request')}, {about}{cost.tokens_in:,} tokens in and {cost.tokens_out:,} out"


def _by_reason(reasons: Counter[str]) -> Iterator[str]:
    return (f"  {number:,} only suggested: {reason}" for reason, number in reasons.most_common())
