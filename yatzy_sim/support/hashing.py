"""SplitMix64, which turns a key and a counter into random bits. Seeds depend on its constants."""

import numpy as np

from yatzy_sim.support.compiled import inlined

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inlined
def mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def stream(key: np.uint64, counter: int) -> np.uint64:
    return mix(key + np.uint64(counter) * _GOLDEN)
