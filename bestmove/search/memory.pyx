"""Memory for a search's tables."""

from libc.stdlib cimport calloc, free
from libc.string cimport memcpy
from posix.mman cimport MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, munmap

cdef enum:
    LARGE = 128 * 1024  # bytes


cdef class Zeros:
    """Zeroed memory for `items` items of `size` bytes each.

    A large table comes straight from the system, which maps a page only once it is used and takes
    it all back afterwards. The C library would keep what is freed, for each thread.
    """

    def __cinit__(self, size_t items, size_t size):
        self.size = size
        self.renew(items)

    def __dealloc__(self):
        release(self.data, self.length * self.size)

    cdef void* fit(self, size_t items) except NULL nogil:
        """Make room for this many items, and return where they now are. Those there are kept."""
        if items <= self.length:
            return self.data
        cdef void* data = allocate(2 * items * self.size)
        memcpy(data, self.data, self.length * self.size)
        release(self.data, self.length * self.size)
        self.data, self.length = data, 2 * items
        return data

    cdef void* renew(self, size_t items) except NULL nogil:
        """Replace all the items with this many zeroed ones, and return where they are."""
        cdef void* data = allocate(items * self.size)
        release(self.data, self.length * self.size)
        self.data, self.length = data, items
        return data


cdef void* allocate(size_t size) except NULL nogil:
    cdef void* data
    if size < LARGE:
        data = calloc(size, 1)
    else:
        data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
    if not data or data == MAP_FAILED:
        with gil:
            raise MemoryError
    return data


cdef void release(void* data, size_t size) noexcept nogil:
    if size < LARGE:
        free(data)
    else:
        munmap(data, size)
