"""A multilayer perceptron with ReLU units, beside a linear term.

Its weights are a list of float32 arrays: a matrix for each hidden layer, and then a single row,
which weighs the last layer's units and the inputs.
"""

import itertools
from collections.abc import Sequence

import numpy as np

from yatzy_sim.learning.matrices import dot_rows, product
from yatzy_sim.support.compiled import Array

Weights = list[Array]


def weight_shapes(inputs: int, hidden: Sequence[int]) -> list[tuple[int, int]]:
    return [*itertools.pairwise([inputs, *hidden]), (1, hidden[-1] + inputs)]


def first_weights(linear: Array, hidden: Sequence[int], random: np.random.Generator) -> Weights:
    """A network whose output is at first the linear term alone."""
    shapes = weight_shapes(len(linear), hidden)[:-1]
    layers = [random.normal(0, shape[0] ** -0.5, shape) for shape in shapes]
    last = np.concatenate([np.zeros(hidden[-1]), linear])[None]
    return [layer.astype(np.float32) for layer in (*layers, last)]


def _forward(weights: Weights, inputs: Array) -> tuple[list[Array], Array]:
    units = [inputs]
    for layer in weights[:-1]:
        units.append(product(units[-1], layer, relu=True))
    last, width = weights[-1][0], units[-1].shape[1]
    return units, dot_rows(units[-1], last[:width]) + dot_rows(inputs, last[width:])


def outputs(weights: Weights, inputs: Array) -> Array:
    return _forward(weights, inputs)[1]


def gradients(weights: Weights, inputs: Array, targets: Array) -> Weights:
    """Of half the mean squared error, by backpropagation."""
    units, found = _forward(weights, inputs)
    errors = ((found - targets) / len(targets)).astype(np.float32)[None]
    backwards = [np.hstack([product(errors, units[-1]), product(errors, inputs)])]
    slopes = errors.T * weights[-1][:, : units[-1].shape[1]]
    for layer in reversed(range(len(weights) - 1)):
        slopes *= units[layer + 1] > 0
        backwards.append(product(units[layer].T, slopes))
        if layer:
            slopes = product(slopes, weights[layer].T)
    return backwards[::-1]
