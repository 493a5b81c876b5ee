cdef class Zeros:
    cdef void* data
