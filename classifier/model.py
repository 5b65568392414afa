"""A trained category, as plain arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.features import Features


@dataclass(frozen=True)
class Model:
    weights: NDArray[np.float32]  # the last is the intercept

    def probabilities(self, features: Features) -> NDArray[np.float64]:
        scores = np.array([self.weights[columns] @ values for columns, values in features]) + self.weights[-1]
        return 0.5 + 0.5 * np.tanh(3 * scores)

    def to_bytes(self) -> bytes:
        return self.weights.tobytes()

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Model":
        return cls(np.frombuffer(stored, np.float32))
