"""Memory for a search's tables."""

from libc.stdlib cimport calloc, free
from posix.mman cimport MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, munmap

cdef enum:
    LARGE = 128 * 1024  # bytes


cdef class Zeros:
    """Zeroed memory for `items` items of `size` bytes each.

    A large table comes straight from the system, which maps a page only once it is used and takes
    it all back afterwards. The C library would keep what is freed, for each thread.
    """

    def __cinit__(self, size_t items, size_t size):
        if items * size < LARGE:
            self.data = calloc(items, size)
        else:
            data = mmap(NULL, items * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
            if data != MAP_FAILED:
                self.data, self.mapped = data, items * size
        if not self.data:
            raise MemoryError

    def __dealloc__(self):
        if self.mapped:
            munmap(self.data, self.mapped)
        else:
            free(self.data)
