"""Runs a network of dense layers inside the search, without the interpreter's lock."""

from libc.stdint cimport int32_t, uintptr_t
from libc.string cimport memcpy, memset

from bestmove.games.bits cimport Bits, bit, take_lowest
from bestmove.games.position cimport MAX_WORDS, VIEWS

import numpy as np

cdef enum:
    CACHE_LINE = 64
    LARGEST_SUM = 1 << 30


cdef class Dense:
    """Runs the `Layers` that `layers.py` has read. `baseline` does without AVX2."""

    def __init__(self, layers, *, bint baseline=False):
        (weights, biases), *later = layers.pairs
        self.features = features = len(weights)
        if features > min(64 * MAX_WORDS, <int>MAX_INPUTS):
            raise ValueError(f"more than {MAX_INPUTS:,} inputs")
        if len(later) > MAX_LAYERS or any([len(each[1]) > MAX_WIDTH for each in layers.pairs]):
            raise ValueError(
                f"a layer wider than {MAX_WIDTH:,}, or more than {MAX_LAYERS + 1} layers"
            )
        self.sigmoid, self.scale, self.offset, self.lowest, self.highest = layers.output
        self.forward = forward_baseline if baseline else fastest_forward()
        self.arrays = []
        if layers.images:
            orders, scores = layers.images
            if len(orders) > MAX_IMAGES:
                raise ValueError(f"a choice among more than {MAX_IMAGES} mirror images")
            self.images = len(orders)
            self.image_weights = <int32_t*>self.keep(scores, np.int32, (features, <int>MAX_IMAGES))
            self.image_places = <int32_t*>self.keep(orders.argsort(), np.int32, orders.shape)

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
            inputs, width = width, LANES if at == len(later) - 1 else padded(len(biases))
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

    cdef void turn(self, const Bits* inputs, Bits* turned) noexcept nogil:
        """Turn the inputs to the mirror image that scores highest; the first of them on a tie."""
        cdef int32_t scores[MAX_IMAGES]
        cdef const int32_t* weights
        cdef int word, image, place, best = 0
        cdef Bits left
        memset(scores, 0, sizeof(scores))
        for word in range(self.net.words):
            left, turned[word] = inputs[word], 0
            while left:
                weights = self.image_weights + MAX_IMAGES * (64 * word + take_lowest(&left))
                for image in range(MAX_IMAGES):
                    scores[image] += weights[image]
        for image in range(self.images):
            best = image if scores[image] > scores[best] else best
        for word in range(self.net.words):
            left = inputs[word]
            while left:
                place = self.image_places[best * self.features + 64 * word + take_lowest(&left)]
                turned[place >> 6] |= bit(place & 63)

    cdef double finish(self, float result) noexcept nogil:
        """The network's output, given its last layer's value."""
        cdef double output = self.unit * result
        if self.sigmoid:
            output = logistic(output)
        output = self.scale * output + self.offset
        if output < self.lowest:  # unlike `max` and `min`, these let NaN through
            return self.lowest
        return self.highest if output > self.highest else output

    def evaluate(self, const float[:, :] rows):
        """The output for each encoded position, by the same updates as in a search."""
        cdef Py_ssize_t count = rows.shape[0], number, at
        if rows.shape[1] != self.features:
            raise ValueError(f"A row has {self.features} numbers, not {rows.shape[1]}.")
        packed, outputs = bytearray(count * self.net.words * sizeof(Bits)), np.empty(count)
        cdef Bits* inputs = <Bits*><char*>packed
        cdef Bits* words
        cdef double[::1] filled = outputs
        cdef const float[::1] row
        cdef Accumulator accumulator = Accumulator(self)
        cdef bint binary = True
        for number in range(count):
            words = inputs + number * self.net.words
            for at in range(self.features):
                words[at >> 6] |= <Bits>(rows[number, at] == 1) << (at & 63)
                binary &= (rows[number, at] == 0) | (rows[number, at] == 1)
        if not binary:
            for number in range(count):
                row = rows[number].copy()
                filled[number] = accumulator.rate_row(&row[0])
        elif count:
            accumulator.rate(inputs, count, 0, &filled[0])
        return outputs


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

    cdef void rate(self, const Bits* inputs, int count, int view, double* outputs) noexcept nogil:
        """Fill in the outputs for `count` positions, each as words with a bit for each feature."""
        cdef Bits turned[MAX_BATCH * MAX_WORDS]
        cdef float results[MAX_BATCH]
        cdef const Net* net = &self.dense.net
        cdef const Bits* batch
        cdef int size, at
        while count:
            size, batch = min(count, <int>MAX_BATCH), inputs
            if self.dense.images:
                for at in range(size):
                    self.dense.turn(inputs + at * net.words, turned + at * net.words)
                batch = turned
            self.dense.forward(
                net, self.seen[view], self.sums + view * net.width, batch, NULL, size, results
            )
            for at in range(size):
                outputs[at] = self.dense.finish(results[at])
            inputs, outputs, count = inputs + size * net.words, outputs + size, count - size

    cdef double rate_row(self, const float* row) noexcept nogil:
        """The output for inputs that may be any numbers."""
        cdef Bits ones[MAX_WORDS]
        cdef Fractions fractions
        cdef const Net* net = &self.dense.net
        cdef double output
        cdef float result
        cdef int at
        memset(ones, 0, net.words * sizeof(Bits))
        fractions.count = 0
        for at in range(self.dense.features):
            if row[at] == 1:
                ones[at >> 6] |= bit(at & 63)
            elif row[at] != 0:
                fractions.places[fractions.count], fractions.values[fractions.count] = at, row[at]
                fractions.count += 1
        if not fractions.count:
            self.rate(ones, 1, 0, &output)
            return output
        self.dense.forward(net, self.seen[0], self.sums, ones, &fractions, 1, &result)
        return self.dense.finish(result)
