"""Makes each student's own data for the personal tasks. All of it is simulated."""

import numpy as np


def same_topic(rng: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    """The word counts of 40 texts, and of one short article. Each topic has three favourite words."""
    word_topics = rng.permutation(12) % 4
    count = rng.randint(5, 10)
    topics = np.append(rng.permutation(np.append(np.zeros(count), rng.randint(1, 4, 40 - count))), 0)
    shares = np.where(topics[:, None] == word_topics, 4, 1) * rng.uniform(0.75, 1.25, (41, 12))
    lengths = np.append(rng.choice([2, 3, 5, 10, 20, 50], 40), 2)
    counts = np.rint(shares * lengths[:, None]).astype(np.int64)
    return counts[:-1], counts[-1]


def look_alikes(rng: np.random.RandomState) -> tuple[np.ndarray, int]:
    """Six measurements of 120 birds, and the row of the favourite."""
    bodies = rng.uniform(-1.7, 1.7, (200, 1)) + rng.uniform(-0.7, 0.7, (200, 5))
    favourite = rng.uniform(-0.8, 0.8) + rng.uniform(-0.3, 0.3, 5)
    strangers = bodies[((bodies - favourite) ** 2).sum(axis=1) > 0.6][:116]
    family = favourite + rng.choice([-1, 1], (3, 5)) * rng.uniform(0.1, 0.15, (3, 5))
    random_numbers = rng.uniform(-2, 2, 120)
    random_numbers[:4] = rng.choice([-1, 1]) * rng.uniform(1, 2, 4) * [1, -1, -1, -1]
    table = np.column_stack([np.vstack([favourite, family, strangers]), random_numbers])
    units = rng.permutation([0.2, 1, 3, 10, 80, 600]) * rng.uniform(0.8, 1.2, 6)
    rows, columns = rng.permutation(120), rng.permutation(6)
    return np.round((table[rows][:, columns] + 8) * units, 3), int(rows.argmin())
