from libc.stdint cimport int32_t

from bestmove.games.bits cimport Bits
from bestmove.games.position cimport MAX_WORDS, VIEWS

cdef extern from "kernel.h" nogil:
    enum: LANES, BLOCK, MAX_WIDTH, MAX_INPUTS, MAX_BATCH
    const float NEGLIGIBLE

    ctypedef struct Layer:
        int width
        const float* biases
        const float* weights
        int clipped, squared
        float unit, ceiling

    ctypedef struct Net:
        int words, width, depth
        const int32_t* weights
        const Layer* layers

    ctypedef struct Fractions:
        size_t count
        int* places
        float* values

    ctypedef void (*Forward)(
        const Net*, Bits*, int32_t*, const Bits*, const Fractions*, size_t, float*
    ) noexcept
    void forward_baseline(
        const Net*, Bits*, int32_t*, const Bits*, const Fractions*, size_t, float*
    )
    Forward fastest_forward()
    double logistic(double x)

cdef enum:
    MAX_LAYERS = 17
    MAX_IMAGES = 16


cdef class Dense:
    cdef Net net
    cdef Layer layers[MAX_LAYERS]
    cdef const int32_t* biases
    cdef int features, images
    cdef const int32_t* image_weights  # by input and mirror image
    cdef const int32_t* image_places  # where each input goes, by mirror image and input
    cdef Forward forward
    cdef bint sigmoid
    cdef double unit, scale, offset, lowest, highest
    cdef list arrays

    cdef void* keep(self, array, dtype, shape) except NULL
    cdef void turn(self, const Bits* inputs, Bits* turned) noexcept nogil
    cdef double finish(self, float result) noexcept nogil


cdef class Accumulator:
    cdef Dense dense
    cdef Bits seen[VIEWS][MAX_WORDS]
    cdef int32_t* sums
    cdef bytearray memory

    cdef void rate(self, const Bits* inputs, int count, int view, double* outputs) noexcept nogil
    cdef double rate_row(self, const float* row) noexcept nogil
