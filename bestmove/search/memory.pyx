"""Memory for a search's tables."""

from libc.stdlib cimport calloc, free


cdef class Zeros:
    """So many items of a size, all zero. The system maps a page only once it is used."""

    def __cinit__(self, size_t items, size_t size):
        self.data = calloc(items, size)
        if not self.data:
            raise MemoryError

    def __dealloc__(self):
        free(self.data)
