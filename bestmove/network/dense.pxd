from libc.stdint cimport int32_t

from bestmove.games.bits cimport Bits
from bestmove.games.position cimport MAX_WORDS, VIEWS, Position

cdef extern from "kernel.h" nogil:
    enum: BLOCK, MAX_WIDTH, MAX_INPUTS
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

    ctypedef float (*Forward)(const Net* net, Bits* seen, const Bits* now, int32_t* sums) noexcept
    float forward_baseline(const Net* net, Bits* seen, const Bits* now, int32_t* sums)
    Forward fastest_forward()

cdef enum:
    MAX_LAYERS = 17


cdef class Dense:
    cdef Net net
    cdef Layer layers[MAX_LAYERS]
    cdef const int32_t* biases
    cdef Forward forward
    cdef bint sigmoid
    cdef double unit, scale, offset, lowest, highest
    cdef list arrays

    cdef void* keep(self, array, dtype, shape) except NULL


cdef class Accumulator:
    cdef Dense dense
    cdef Bits seen[VIEWS][MAX_WORDS]
    cdef int32_t* sums
    cdef bytearray memory

    cdef double rate(self, Position position) noexcept nogil
