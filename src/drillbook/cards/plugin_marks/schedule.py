"""The Spaced Repetition plugin's `<!--SR:…-->` comments."""

from datetime import UTC, date, datetime

from drillbook.model.card import Schedule

METADATA_CALLOUT = "[!sr|card-metadata]"  # in which the plugin may put them
_NEVER_REVIEWED = "2000-01-01"
_OLD_DATE_FORMATS = ("%d-%m-%Y", "%a %b %d %Y")
_CENTURY = 36_500


def parse_schedules(comment: str) -> tuple[Schedule | None, ...]:
    """One entry for each sibling; None for one that is new. Raises ValueError on a damaged comment."""
    try:
        return tuple(_segment(segment.strip().split(",")) for segment in comment.split("!") if segment.strip())
    except (IndexError, OverflowError, OSError) as error:
        raise ValueError(comment) from error


def _segment(fields: list[str]) -> Schedule | None:
    if fields[0] != "fsrs":
        due = _day(fields[0])
        return None if due == _NEVER_REVIEWED else Schedule(due, _days(fields[1]), _clamp(fields[2], 130, 1000))
    _, due, interval, stability, difficulty, state, reps, lapses, _steps, last_review = fields[:10]
    if state == "0" or due == "-":
        return None
    return Schedule(
        _day(due),
        _days(interval),
        stability=min(max(0.01, float(stability)), _CENTURY),
        difficulty=min(max(1.0, float(difficulty)), 10.0),
        reps=_clamp(reps, 1, 100_000),
        lapses=_clamp(lapses, 0, 100_000),
        last_review=0 if last_review == "-" else _timestamp(last_review),
    )


def _clamp(text: str, low: int, high: int) -> int:
    return min(max(low, round(float(text))), high)


def _days(text: str) -> int:
    return _clamp(text, 1, _CENTURY)


def _timestamp(text: str) -> int:
    moment = datetime.fromisoformat(text)
    return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())


def _day(text: str) -> str:
    for form in _OLD_DATE_FORMATS:
        try:
            return datetime.strptime(text, form).date().isoformat()
        except ValueError:
            continue
    return date.fromisoformat(text[:10]).isoformat()
