"""The source of all variety, and of times."""

import random
import uuid
from datetime import datetime, timedelta, timezone
from typing import Any, TypeVar

Json = dict[str, Any]
T = TypeVar("T")

MINUTE, HOUR, DAY = 60, 3600, 86400


def ago(seconds: int) -> str:
    time = datetime(2026, 3, 10, 12, tzinfo=timezone.utc) - timedelta(seconds=seconds)
    return time.strftime("%Y-%m-%dT%H:%M:%SZ")


NOW = ago(0)


class Dice:
    """With `even`, what is rare in a real fleet is common, so that every rule is reached."""

    def __init__(self, seed: int, even: bool = False) -> None:
        self._random = random.Random(seed)
        self._even = even

    def chance(self, probability: float) -> bool:
        if self._even:
            probability = min(max(probability, 0.25), 0.75)
        return self._random.random() < probability

    def weighted(self, weights: dict[T, int]) -> T:
        return self._random.choices(list(weights), None if self._even else [*weights.values()])[0]

    def one_of(self, *choices: T) -> T:
        return self._random.choice(choices)

    def between(self, lowest: int, highest: int) -> int:
        return self._random.randint(lowest, highest)

    def hex(self, digits: int) -> str:
        return f"{self._random.getrandbits(4 * digits):0{digits}x}"

    def uid(self) -> str:
        return str(uuid.UUID(int=self._random.getrandbits(128), version=4))

    def days_ago(self) -> str:
        return ago(self.between(DAY, 90 * DAY))
