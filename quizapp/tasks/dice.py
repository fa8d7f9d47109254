"""The only source of randomness in a task."""

import random
import secrets

from quizapp.maths.numbers import Matrix, Vector


class Dice(random.Random):
    """Seeded with a string, it gives the same numbers in every process and Python version."""

    def chance(self, probability: float = 0.5) -> bool:
        return self.random() < probability

    def vector(self, length: int, low: int, high: int) -> Vector:
        return tuple(self.choices(range(low, high + 1), k=length))

    def grid(self, rows: int, columns: int, low: int, high: int) -> Matrix:
        return tuple([self.vector(columns, low, high) for _ in range(rows)])

    def nonzero(self, limit: int) -> int:
        return self.choice((-1, 1)) * self.randint(1, limit)


def secret_seed() -> str:
    return secrets.token_hex(16)
