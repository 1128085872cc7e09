"""The calendar of the daily games. A day turns at midnight, UTC."""

import time
from datetime import UTC, datetime, timedelta

# A try that is unfinished this long after its day has ended is unranked.
GRACE_SECONDS = 3600


def get_day(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp, UTC).date().isoformat()


def get_today() -> str:
    return get_day(time.time())


def get_end_of_day(day: str) -> float:
    return (datetime.fromisoformat(day).replace(tzinfo=UTC) + timedelta(1)).timestamp()


def get_earliest_open_day(timestamp: float) -> str:
    """Return the first day whose tries can still be ranked at `timestamp`."""
    return get_day(timestamp - GRACE_SECONDS)
