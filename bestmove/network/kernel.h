/* The arithmetic of a dense network whose inputs are bits.
 *
 * It is written once, with the compiler's vector types. Those become NEON on ARM and SSE2 on any
 * x86-64, and a second copy is compiled for AVX2. No sum is reordered and no multiplication is
 * fused, so every processor gives the same result to the last bit.
 */

#include <stdint.h>
#include <string.h>

enum { LANES = 8, BLOCK = 32, MAX_WIDTH = 2048 };  /* each layer's width is a multiple of BLOCK */

typedef float Floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

typedef struct {
    int width;
    const float *biases;
    const float *weights;  /* a row of `width` for each input */
} Layer;

/* The first layer is in whole numbers, so that its sums do not depend on the order of updates. */
typedef struct {
    int words, width, depth;
    const int32_t *weights;
    const Layer *layers;  /* `depth` more, each after a ReLU */
} Net;

#define INLINE static inline __attribute__((always_inline))

/* Bring the sums from the input `seen` to the input `now`, by a row for each bit that differs. */
INLINE void update(const Net *net, uint64_t *seen, const uint64_t *now, int32_t *sums) {
    const int width = net->width;
    for (int word = 0; word < net->words; word++) {
        for (uint64_t changed = seen[word] ^ now[word]; changed; changed &= changed - 1) {
            int bit = __builtin_ctzll(changed);
            const int32_t *row = net->weights + (64 * word + bit) * width;
            if (now[word] >> bit & 1)
                for (int at = 0; at < width; at += BLOCK)
                    for (int lane = at; lane < at + BLOCK; lane += LANES)
                        *(Ints *)(sums + lane) += *(const Ints *)(row + lane);
            else
                for (int at = 0; at < width; at += BLOCK)
                    for (int lane = at; lane < at + BLOCK; lane += LANES)
                        *(Ints *)(sums + lane) -= *(const Ints *)(row + lane);
        }
        seen[word] = now[word];
    }
}

/* A bit for each of BLOCK values that is above 0. Most are not, and ReLU makes those add nothing. */
INLINE uint32_t positives(const float *values) {
    Ints bits = {0}, places = {1, 2, 4, 8, 16, 32, 64, 128};
    for (int at = 0; at < BLOCK; at += LANES)
        bits |= (*(const Floats *)(values + at) > 0) & places << at;
    return bits[0] | bits[1] | bits[2] | bits[3] | bits[4] | bits[5] | bits[6] | bits[7];
}

/* `VECTORS` vectors of a layer's outputs, from `first` on, with their sums kept in registers. */
INLINE void multiply(const Layer *layer, const float *in, const uint64_t *active, int words,
                     int first, const int VECTORS, float *out) {
    Floats sums[8];
    for (int v = 0; v < VECTORS; v++) sums[v] = ((const Floats *)(layer->biases + first))[v];
    for (int word = 0; word < words; word++)
        for (uint64_t left = active[word]; left; left &= left - 1) {
            int input = 64 * word + __builtin_ctzll(left);
            const Floats *row = (const Floats *)(layer->weights + input * layer->width + first);
            for (int v = 0; v < VECTORS; v++) sums[v] += row[v] * in[input];
        }
    for (int v = 0; v < VECTORS; v++) ((Floats *)(out + first))[v] = sums[v];
}

INLINE void propagate(const Layer *layer, const float *in, int inputs, float *out) {
    uint64_t active[MAX_WIDTH / 64];
    int words = 0, first = 0;
    for (int at = 0; at < inputs; at += 64)
        active[words++] = positives(in + at)
            | (at + BLOCK < inputs ? (uint64_t)positives(in + at + BLOCK) << BLOCK : 0);
    for (; first + 2 * BLOCK <= layer->width; first += 2 * BLOCK)
        multiply(layer, in, active, words, first, 2 * BLOCK / LANES, out);
    if (first < layer->width) multiply(layer, in, active, words, first, BLOCK / LANES, out);
}

INLINE float forward(const Net *net, uint64_t *seen, const uint64_t *now, int32_t *sums) {
    float values[2][MAX_WIDTH] __attribute__((aligned(64)));
    int width = net->width;
    update(net, seen, now, sums);
    for (int at = 0; at < width; at += LANES)
        *(Floats *)(values[0] + at) = __builtin_convertvector(*(Ints *)(sums + at), Floats);
    for (int at = 0; at < net->depth; at++) {
        propagate(&net->layers[at], values[at % 2], width, values[1 - at % 2]);
        width = net->layers[at].width;
    }
    return values[net->depth % 2][0];
}

typedef float (*Forward)(const Net *, uint64_t *, const uint64_t *, int32_t *);

static float forward_baseline(const Net *net, uint64_t *seen, const uint64_t *now, int32_t *sums) {
    return forward(net, seen, now, sums);
}

#ifdef __x86_64__
#include <cpuid.h>

__attribute__((target("avx2,bmi")))
static float forward_avx2(const Net *net, uint64_t *seen, const uint64_t *now, int32_t *sums) {
    return forward(net, seen, now, sums);
}

/* The processor must have the instructions, and the system must save the wide registers. */
static Forward fastest_forward(void) {
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE)) return forward_baseline;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & 6) != 6 || !__get_cpuid_count(7, 0, &a, &b, &c, &d)) return forward_baseline;
    return (b & bit_AVX2) && (b & bit_BMI) ? forward_avx2 : forward_baseline;
}
#else
static Forward fastest_forward(void) { return forward_baseline; }
#endif
