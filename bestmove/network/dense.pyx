"""Runs a network of dense layers inside the search, without the interpreter's lock."""

from libc.math cimport exp
from libc.stdint cimport int32_t, uintptr_t
from libc.string cimport memcpy

from bestmove.games.bits cimport Bits
from bestmove.games.position cimport MAX_WORDS, VIEWS, Position

import numpy as np

cdef enum:
    CACHE_LINE = 64
    LARGEST_SUM = 1 << 30


cdef class Dense:
    """Runs the `Layers` that `layers.py` has read. `baseline` does without AVX2."""

    def __init__(self, layers, *, bint baseline=False):
        (weights, biases), *later = layers.pairs
        features = len(weights)
        if (
            features > 64 * MAX_WORDS
            or features > MAX_INPUTS
            or len(later) > MAX_LAYERS
            or any([len(each[1]) > MAX_WIDTH for each in layers.pairs])
        ):
            raise ValueError(
                f"a layer wider than {MAX_WIDTH:,}, or more than {MAX_LAYERS + 1} layers"
            )
        self.sigmoid, self.scale, self.offset, self.lowest, self.highest = layers.output
        self.forward = forward_baseline if baseline else fastest_forward()
        self.arrays = []

        # The first layer is quantised to integers, in the finest unit in which its largest sum
        # fits.
        largest = (np.abs(weights).sum(axis=0) + np.abs(biases)).max()
        self.unit = 2.0 ** np.frexp(largest)[1] / LARGEST_SUM
        words, width = (features + 63) // 64, padded(len(biases))
        self.net.words, self.net.width, self.net.depth = words, width, len(later)
        self.net.layers = &self.layers[0]
        self.net.weights = <int32_t*>self.keep(
            np.rint(weights / self.unit), np.int32, (64 * words, width)
        )
        self.biases = <int32_t*>self.keep(np.rint(biases / self.unit), np.int32, (width,))
        for at, (weights, biases) in enumerate(later):
            inputs, width = width, padded(len(biases))
            ceiling, squared = layers.activations[at]
            clipped = squared or ceiling < np.inf
            weights = flushed(weights if clipped else weights * self.unit)
            self.layers[at] = Layer(
                width=width,
                biases=<float*>self.keep(flushed(biases), np.float32, (width,)),
                weights=<float*>self.keep(weights, np.float32, (inputs, width)),
                clipped=clipped,
                squared=squared,
                unit=self.unit,
                ceiling=ceiling,
            )
            self.unit = 1

    cdef void* keep(self, array, dtype, shape) except NULL:
        """A copy that is padded with zeros to this shape, and starts on a cache line."""
        memory = np.zeros(4 * np.prod(shape) + CACHE_LINE, np.uint8)
        start = -memory.ctypes.data % CACHE_LINE
        copy = memory[start : start + 4 * np.prod(shape)].view(dtype).reshape(shape)
        copy[tuple(map(slice, array.shape))] = array
        self.arrays.append(copy)
        return <void*><uintptr_t>copy.ctypes.data

    def evaluate(self, positions):
        """The output for each `Position`, by the same updates as in a search."""
        cdef Accumulator accumulator = Accumulator(self)
        return np.array([accumulator.rate(<Position?>position) for position in positions])


cdef flushed(array):
    return np.where(np.abs(array) < NEGLIGIBLE * NEGLIGIBLE, 0, array)


cdef padded(width):
    return (width + BLOCK - 1) // BLOCK * BLOCK


cdef class Accumulator:
    """One search's first-layer sums: for each view, those of the position that it last rated."""

    def __init__(self, Dense dense not None):
        cdef int view, size = dense.net.width * sizeof(int32_t)
        self.dense, self.memory = dense, bytearray(VIEWS * size + CACHE_LINE)
        cdef char* start = self.memory
        self.sums = <int32_t*>(start + (-<uintptr_t>start & CACHE_LINE - 1))
        for view in range(VIEWS):
            memcpy(self.sums + view * dense.net.width, dense.biases, size)

    cdef double rate(self, Position position) noexcept nogil:
        cdef Bits now[MAX_WORDS]
        cdef int view = position.features(now)
        cdef int32_t* sums = self.sums + view * self.dense.net.width
        cdef double output = self.dense.unit * self.dense.forward(
            &self.dense.net, self.seen[view], now, sums
        )
        if self.dense.sigmoid:
            output = 1 / (1 + exp(-output))
        output = self.dense.scale * output + self.dense.offset
        if output < self.dense.lowest:  # unlike `max` and `min`, these let NaN through
            return self.dense.lowest
        return self.dense.highest if output > self.dense.highest else output
