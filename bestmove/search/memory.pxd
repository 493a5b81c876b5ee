cdef class Zeros:
    cdef void* data
    cdef size_t size, length  # the bytes in an item, and the items that there is room for

    cdef void* fit(self, size_t items) except NULL nogil
    cdef void* renew(self, size_t items) except NULL nogil
