"""Sets of up to 64 cells, in which bit n stands for cell n."""

from libc.stdint cimport uint64_t

ctypedef uint64_t Bits

cdef extern from * nogil:
    int lowest "__builtin_ctzll"(Bits bits)
    int above_highest "__builtin_clzll"(Bits bits)
    void prefetch "__builtin_prefetch"(const void* address)
    Bits reverse_bytes "__builtin_bswap64"(Bits bits)


cdef inline Bits bit(int cell) noexcept nogil:
    return <Bits>1 << cell


cdef inline int take_lowest(Bits* bits) noexcept nogil:
    cdef int cell = lowest(bits[0])
    bits[0] &= bits[0] - 1
    return cell


cdef inline int count(Bits bits) noexcept nogil:
    bits -= bits >> 1 & 0x5555555555555555ULL
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL)
    return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56


cdef inline Bits reverse_each_byte(Bits bits) noexcept nogil:
    bits = bits >> 1 & 0x5555555555555555ULL | (bits & 0x5555555555555555ULL) << 1
    bits = bits >> 2 & 0x3333333333333333ULL | (bits & 0x3333333333333333ULL) << 2
    return bits >> 4 & 0x0F0F0F0F0F0F0F0FULL | (bits & 0x0F0F0F0F0F0F0F0FULL) << 4


cdef inline Bits scramble(Bits bits) noexcept nogil:
    """The SplitMix64 finaliser: a one-to-one hash in which each bit depends on all the others."""
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return bits ^ bits >> 31


cdef inline Bits hash_words(const Bits* words, int size) noexcept nogil:
    cdef Bits key = 0
    cdef int at
    for at in range(size):
        key = scramble(key + words[at] + 1)
    return key
