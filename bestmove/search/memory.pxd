cdef class Zeros:
    cdef void* data
    cdef size_t mapped  # the size of the mapping in bytes; 0 if the memory is from calloc
