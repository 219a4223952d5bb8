"""A figure with its 95% interval."""

import math
from typing import Self

_Z = 1.959963984540054
_UNSEEN_DEVIATIONS = 4
_RARE = 30  # events

Limits = tuple[float, float]
_NO_LIMITS = (-math.inf, math.inf)


class Estimate(float):
    """A float that also knows its `stderr` and its 95% interval, `low` to `high`.

    Only an exact figure has an interval of zero width. Arithmetic gives plain floats.
    """

    __slots__ = ("_high", "_low", "_stderr")
    _stderr: float
    _low: float
    _high: float

    def __new__(cls, value: float, stderr: float, low: float, high: float) -> Self:
        self = super().__new__(cls, value)
        self._stderr, self._low, self._high = float(stderr), float(low), float(high)
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[float, ...]]:
        return type(self), (self.value, self.stderr, self.low, self.high)

    @property
    def value(self) -> float:
        return float(self)

    @property
    def stderr(self) -> float:
        return self._stderr

    @property
    def low(self) -> float:
        return self._low

    @property
    def high(self) -> float:
        return self._high

    def __repr__(self) -> str:
        return _text(self, 1, "")

    def _repr_html_(self) -> str:
        return repr(self)


def _text(estimate: Estimate, scale: float, unit: str) -> str:
    value, low, high = (scale * x for x in (estimate.value, estimate.low, estimate.high))
    if low == high:
        return f"{value:.7g}{unit}"
    if not math.isfinite(high - low):
        return f"{value:.7g}{unit} (too few different games for an interval)"
    digits = max(0, 1 - math.floor(math.log10((high - low) / 2)))
    return f"{value:.{digits}f}{unit} (95%: {low:.{digits}f} to {high:.{digits}f})"


def percent_text(rate: Estimate) -> str:
    return _text(rate, 100, "%")


def short_percent_text(rate: Estimate) -> str:
    """For a plot, where an exact rate needs no more than one decimal."""
    return f"{rate:.1%}" if rate.low == rate.high else percent_text(rate)


def columns(name: str, estimate: Estimate | None) -> dict[str, float]:
    """An estimate as three columns of a frame."""
    values = (estimate.value, estimate.low, estimate.high) if estimate is not None else None
    return dict(zip((name, f"{name}_low", f"{name}_high"), values or [math.nan] * 3, strict=True))


def exactly(value: float) -> Estimate:
    return Estimate(value, 0, value, value)


def _student(count: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(float(count - 1), 0.975))


def sample_mean(
    mean: float, variance: float, count: int | None, limits: Limits = _NO_LIMITS
) -> Estimate:
    """Student's interval. `variance` divides by `count`, and no count means an exact figure.

    Equal games bound only the share of games that differ. Those may lie anywhere within `limits`.
    """
    if count is None:
        return exactly(mean)
    if count < 2:
        return Estimate(mean, math.inf, -math.inf, math.inf)
    if variance <= 0:
        low, high = (mean + sample_rate(0, count).high * (limit - mean) for limit in limits)
        return Estimate(mean, max(mean - low, high - mean) / _Z, low, high)
    stderr = math.sqrt(variance / (count - 1))
    reach = _student(count) * stderr
    return Estimate(mean, stderr, mean - reach, mean + reach)


def mean_of_sums(total: int, squares: int, count: int, limits: Limits = _NO_LIMITS) -> Estimate:
    """A mean with its interval, from sums as Python's ints, so the variance loses no digits."""
    return sample_mean(total / count, (squares * count - total**2) / count**2, count, limits)


def mean_of_rare(
    total: int, squares: int, count: int, events: int, most: float, unit: int, signed: bool = False
) -> Estimate:
    """As `mean_of_sums`, for sums in 1/`unit`, where all but `events` of the games count 0.

    A few events say little about the size of the next. So the interval then reaches towards
    `most` (if `signed`, both ways), as it does with none, but less far with each one seen.
    """
    most = max(most, abs(total) / (count * unit))
    limits = (-most if signed else 0, most)
    variance = (squares * count - total**2) / (count * unit) ** 2
    mean = sample_mean(total / (count * unit), variance, count, limits)
    if count < 2 or variance <= 0:
        return mean
    stderr, low, high = mean.stderr, mean.low, mean.high
    if events < min(_RARE, count / 2):
        unseen = sample_rate(0, count).high / (events + 1)
        low, high = low + unseen * (limits[0] - mean), high + unseen * (limits[1] - mean)
        stderr = max(mean - low, high - mean) / _Z
    return Estimate(mean, stderr, max(low, limits[0]), high)


def subtracted_from(exact: float, estimate: Estimate) -> Estimate:
    return Estimate(exact - estimate, estimate.stderr, exact - estimate.high, exact - estimate.low)


def sample_deviation(variance: float, fourth_moment: float, count: int | None) -> Estimate:
    """The standard deviation, from central moments that divide by `count`.

    The interval is for the logarithm of the variance, whose error follows from the kurtosis. A
    small sample tends to miss the rare high scores, and then looks both narrow and certain. So the
    upper end allows for one more game, far from the mean.
    """
    value = math.sqrt(variance)
    if count is None:
        return exactly(value)
    if variance == 0:
        return Estimate(0, math.inf, 0, math.inf)
    kurtosis = max(fourth_moment / variance**2, 1)
    error = math.sqrt((kurtosis - 1 + 3 / count) / (count - 1))
    unbiased = variance * count / (count - 1)
    low = unbiased * math.exp(-_Z * error)
    high = unbiased * math.exp(_student(count) * error) * (1 + _UNSEEN_DEVIATIONS**2 / count)
    return Estimate(value, value * error / 2, math.sqrt(low), math.sqrt(high))


def sample_rate(rate: float, count: int | None) -> Estimate:
    """Wilson's interval, which stays honest for rare events."""
    rate = min(float(rate), 1.0)
    if count is None:
        return exactly(rate)
    variance, pull = rate * (1 - rate) / count, _Z**2 / count
    centre = (rate + pull / 2) / (1 + pull)
    reach = _Z * math.sqrt(variance + pull / (4 * count)) / (1 + pull)
    low = 0 if rate == 0 else centre - reach
    high = 1 if rate == 1 else centre + reach
    return Estimate(rate, math.sqrt(variance), low, high)
