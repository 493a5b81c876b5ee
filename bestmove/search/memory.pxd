cdef class Zeros:
    cdef void* data
    cdef size_t mapped  # bytes; 0 where it comes from the C library
