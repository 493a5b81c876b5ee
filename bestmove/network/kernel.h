/* The arithmetic of a dense network whose inputs are bits, or mostly so.
 *
 * It is written once, with the compiler's vector types. Those become NEON on ARM and SSE2 on any
 * x86-64, and a second copy is compiled for AVX2. No sum is reordered and no multiplication is
 * fused, so every processor gives the same result to the last bit.
 */

#include <math.h>
#include <stdint.h>
#include <string.h>

/* Each layer's width is a multiple of BLOCK, except that the last after a ReLU has LANES. Up to
 * MAX_BATCH positions are rated at once. */
enum { LANES = 8, BLOCK = 32, MAX_WIDTH = 2048, MAX_INPUTS = 8192, MAX_BATCH = 12 };

typedef float Floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef uint64_t Words __attribute__((vector_size(4 * LANES)));

typedef struct {
    int width;
    const float *biases;
    const float *weights;  /* a row of `width` for each input */
    int clipped, squared;  /* whether its inputs' ReLU is clipped, and squared */
    float unit, ceiling;  /* if so, what an input of 1 stands for, and where it is cut off */
} Layer;

/* The first layer is in whole numbers, so that its sums do not depend on the order of updates. */
typedef struct {
    int words, width, depth;
    const int32_t *weights;
    const Layer *layers;  /* `depth` more, each after a ReLU */
} Net;

/* The inputs that are neither 0 nor 1. They are not kept in the sums, but added afresh each time. */
typedef struct {
    size_t count;
    int places[MAX_INPUTS];
    float values[MAX_INPUTS];
} Fractions;

typedef struct {
    size_t added, taken;
    const int32_t *add[MAX_INPUTS], *take[MAX_INPUTS];  /* rows of the first layer */
} Changes;

typedef struct {
    float values[MAX_WIDTH] __attribute__((aligned(64)));
    uint64_t active[MAX_WIDTH / 64];
} Outputs;

#define INLINE static inline __attribute__((always_inline))

/* A smaller value counts as 0, as does a weight below its square. So no product is a denormal,
 * which would take the processor twenty times as long. */
static const float NEGLIGIBLE = 0x1p-40f;

/* A bit for each of BLOCK values that is above 0. Most are not, and ReLU makes those add nothing. */
INLINE uint32_t positives(const Floats *values) {
    Ints bits = {0}, places = {1, 2, 4, 8, 16, 32, 64, 128};
    for (int v = 0; v < BLOCK / LANES; v++) bits |= (values[v] > NEGLIGIBLE) & places << v * LANES;
    uint64_t halves = ((Words)bits)[0] | ((Words)bits)[1] | ((Words)bits)[2] | ((Words)bits)[3];
    return halves | halves >> 32;
}

/* Store `VECTORS` vectors of a layer's outputs from `first` on, and mark those above 0. */
INLINE void put(const Floats *values, size_t first, const int VECTORS, Outputs *out) {
    for (int v = 0; v < VECTORS; v++) ((Floats *)(out->values + first))[v] = values[v];
    if (VECTORS * LANES >= BLOCK) out->active[first / 64] = positives(values);
    if (VECTORS * LANES > BLOCK)
        out->active[first / 64] |= (uint64_t)positives(values + BLOCK / LANES) << BLOCK;
}

INLINE void update(const Changes *changes, int32_t *sums, size_t first, const int VECTORS,
                   Outputs *out) {
    Ints kept[8];
    Floats values[8];
    for (int v = 0; v < VECTORS; v++) kept[v] = ((Ints *)(sums + first))[v];
    for (size_t at = 0; at < changes->added; at++)
        for (int v = 0; v < VECTORS; v++) kept[v] += ((const Ints *)(changes->add[at] + first))[v];
    for (size_t at = 0; at < changes->taken; at++)
        for (int v = 0; v < VECTORS; v++) kept[v] -= ((const Ints *)(changes->take[at] + first))[v];
    for (int v = 0; v < VECTORS; v++) {
        ((Ints *)(sums + first))[v] = kept[v];
        for (int lane = 0; lane < LANES; lane++) values[v][lane] = kept[v][lane];
    }
    put(values, first, VECTORS, out);
}

INLINE void mark_active(Outputs *out, size_t width) {
    for (size_t first = 0; first < width; first += BLOCK) {
        uint64_t bits = positives((const Floats *)(out->values + first));
        out->active[first / 64] = first % 64 ? out->active[first / 64] | bits << BLOCK : bits;
    }
}

/* Apply a clipped ReLU, or its square, to a layer's inputs, and mark again those above 0. */
INLINE void clip(const Layer *layer, Outputs *in, size_t inputs) {
    for (size_t at = 0; at < inputs; at++) {
        float value = in->values[at] * layer->unit;
        value = value > layer->ceiling ? layer->ceiling : value;
        value = value > NEGLIGIBLE ? value : 0;
        in->values[at] = layer->squared ? value * value : value;
    }
    mark_active(in, inputs);
}

INLINE void multiply(const Layer *layer, const Outputs *in, size_t inputs, size_t first,
                     const int VECTORS, Outputs *out) {
    Floats sums[8];
    const size_t width = layer->width;
    for (int v = 0; v < VECTORS; v++) sums[v] = ((const Floats *)(layer->biases + first))[v];
    for (size_t start = 0; start < inputs; start += 64)
        for (uint64_t left = in->active[start / 64]; left; left &= left - 1) {
            size_t input = start + (unsigned)__builtin_ctzll(left);
            const Floats *row = (const Floats *)(layer->weights + input * width + first);
            for (int v = 0; v < VECTORS; v++) sums[v] += row[v] * in->values[input];
        }
    put(sums, first, VECTORS, out);
}

INLINE void add_fractions(const Net *net, const Fractions *fractions, Outputs *out) {
    const size_t width = net->width;
    for (size_t at = 0; at < fractions->count; at++) {
        const int32_t *row = net->weights + fractions->places[at] * width;
        for (size_t unit = 0; unit < width; unit++)
            out->values[unit] += fractions->values[at] * row[unit];
    }
    mark_active(out, width);
}

/* Bring the first layer's sums from the input `seen` to `now`, by a row for each bit that differs. */
INLINE void accumulate(const Net *net, uint64_t *seen, const uint64_t *now, int32_t *sums,
                       Outputs *out) {
    Changes changes;
    size_t width = net->width, first;
    changes.added = changes.taken = 0;
    for (size_t word = 0; word < (size_t)net->words; word++) {
        for (uint64_t changed = seen[word] ^ now[word]; changed; changed &= changed - 1) {
            unsigned bit = __builtin_ctzll(changed), set = now[word] >> bit & 1;
            changes.add[changes.added] = changes.take[changes.taken] =
                net->weights + (64 * word + bit) * width;
            changes.added += set, changes.taken += !set;
        }
        seen[word] = now[word];
    }
    for (first = 0; first + 64 <= width; first += 64) update(&changes, sums, first, 8, out);
    if (first < width) update(&changes, sums, first, 4, out);
}

/* Each layer is worked out two blocks at a time, whose sums then stay in registers, and for the
 * whole batch, so that their weights stay in the nearest cache. Only a batch of one has `fractions`. */
INLINE void forward(const Net *net, uint64_t *seen, int32_t *sums, const uint64_t *inputs,
                    const Fractions *fractions, size_t count, float *results) {
    Outputs outputs[MAX_BATCH][2];
    size_t width = net->width, first, n;
    for (n = 0; n < count; n++) accumulate(net, seen, inputs + n * net->words, sums, outputs[n]);
    if (fractions) add_fractions(net, fractions, outputs[0]);
    for (int at = 0; at < net->depth; at++) {
        const Layer *layer = &net->layers[at];
        const size_t in = at % 2, out = 1 - in, size = width;
        width = layer->width;
        if (layer->clipped)
            for (n = 0; n < count; n++) clip(layer, &outputs[n][in], size);
        for (first = 0; first + 64 <= width; first += 64)
            for (n = 0; n < count; n++)
                multiply(layer, &outputs[n][in], size, first, 8, &outputs[n][out]);
        for (n = 0; n < count && first < width; n++)
            if (width == LANES) multiply(layer, &outputs[n][in], size, first, 1, &outputs[n][out]);
            else multiply(layer, &outputs[n][in], size, first, 4, &outputs[n][out]);
    }
    for (n = 0; n < count; n++) results[n] = outputs[n][net->depth % 2].values[0];
}

/* 1 / (1 + exp(-x)). The C library's `exp` differs in its last bit from one system to another. */
static inline double logistic(double x) {
    if (!(x > -700 && x < 700)) return x > 0 ? 1 : x < 0 ? 0 : x;
    int twos = (int)(-x * M_LOG2E);
    double rest = -x - twos * M_LN2, series = 1;
    for (int term = 12; term; term--) series = 1 + series * (rest * (1.0 / term));
    return 1 / (1 + ldexp(series, twos));
}

typedef void (*Forward)(const Net *, uint64_t *, int32_t *, const uint64_t *,
                        const Fractions *, size_t, float *);

static void forward_baseline(const Net *net, uint64_t *seen, int32_t *sums, const uint64_t *inputs,
                             const Fractions *fractions, size_t count, float *results) {
    forward(net, seen, sums, inputs, fractions, count, results);
}

#ifdef __x86_64__
#include <cpuid.h>

__attribute__((target("avx2,bmi")))
static void forward_avx2(const Net *net, uint64_t *seen, int32_t *sums, const uint64_t *inputs,
                         const Fractions *fractions, size_t count, float *results) {
    forward(net, seen, sums, inputs, fractions, count, results);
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
