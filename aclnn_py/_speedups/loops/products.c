/* A few rows times a matrix that is read in place, once, in any kind. Sums are in float32. */
#include "vectors.h"

/* So many runs of the matrix are read side by side, which hides the wait for memory. */
#define RUNS 8
#define CACHE_LINE 64

typedef struct {
    char *out, *left;
    const char* right;
    ptrdiff_t rows, inner, columns, out_stride, left_stride, right_stride;
} Product;

/* For a matrix whose columns are dense, as a linear layer's transposed weight is. */
INLINE void dots(Product p, ptrdiff_t column, int count, Kind kind) {
    const char* right = p.right + column * p.right_stride;
    const uintptr_t next = (uintptr_t)right + (uintptr_t)(RUNS * p.right_stride);
    for (ptrdiff_t row = 0; row < p.rows; row++) {
        const char* left = p.left + row * p.left_stride;
        Floats totals[RUNS] = {0};
        ptrdiff_t at = 0;
        for (; at + LANES <= p.inner; at += LANES) {
            Floats x = load(left + at * 4, FLOAT32);
            /* Runs are too short for the processor to guess. The next ones usually follow these. */
            for (ptrdiff_t ahead = 0; ahead < RUNS * LANES * width_of(kind); ahead += CACHE_LINE) {
                __builtin_prefetch((char*)(next + (uintptr_t)(at * RUNS * width_of(kind) + ahead)));
            }
            for (int run = 0; run < count; run++) {
                totals[run] += x * load(right + run * p.right_stride + at * width_of(kind), kind);
            }
        }
        float results[RUNS];
        for (int run = 0; run < count; run++) results[run] = sum(totals[run]);
        for (int run = 0; run < count && at < p.inner; run++) {
            const char* rest = right + run * p.right_stride + at * width_of(kind);
            results[run] += sum(load_some(left + at * 4, 4, p.inner - at, FLOAT32) *
                                load_some(rest, width_of(kind), p.inner - at, kind));
        }
        memcpy(p.out + row * p.out_stride + column * 4, results, count * sizeof(float));
    }
}

INLINE void by_columns(Product p, Kind kind) {
    ptrdiff_t column = 0;
    for (; column + RUNS <= p.columns; column += RUNS) dots(p, column, RUNS, kind);
    for (; column < p.columns; column++) dots(p, column, 1, kind);
}

/* For a matrix whose rows are dense: adds `count` of them, scaled, to each row of the output. */
INLINE void add_rows(Product p, ptrdiff_t first, int count, Kind kind) {
    const char* right = p.right + first * p.right_stride;
    for (ptrdiff_t row = 0; row < p.rows; row++) {
        char* out = p.out + row * p.out_stride;
        float factors[RUNS];
        memcpy(factors, p.left + row * p.left_stride + first * 4, count * sizeof(float));
        ptrdiff_t at = 0;
        for (; at + LANES <= p.columns; at += LANES) {
            Floats total = {0};
            for (int run = 0; run < count; run++) {
                total += factors[run] * load(right + run * p.right_stride + at * width_of(kind), kind);
            }
            store(out + at * 4, load(out + at * 4, FLOAT32) + total, FLOAT32);
        }
        if (at == p.columns) continue;
        Floats total = load_some(out + at * 4, 4, p.columns - at, FLOAT32);
        for (int run = 0; run < count; run++) {
            const char* rest = right + run * p.right_stride + at * width_of(kind);
            total += factors[run] * load_some(rest, width_of(kind), p.columns - at, kind);
        }
        store_some(out + at * 4, 4, p.columns - at, total, FLOAT32);
    }
}

INLINE void by_rows(Product p, Kind kind) {
    for (ptrdiff_t row = 0; row < p.rows; row++) memset(p.out + row * p.out_stride, 0, p.columns * 4);
    ptrdiff_t first = 0;
    for (; first + RUNS <= p.inner; first += RUNS) add_rows(p, first, RUNS, kind);
    for (; first < p.inner; first++) add_rows(p, first, 1, kind);
}

/* out and left in float32, and right. Each is a matrix, or a batch of as many. */
bool thin_product(const Array* arrays, const double* numbers) {
    (void)numbers;
    const Array *out = &arrays[0], *left = &arrays[1], *right = &arrays[2];
    const int down = out->rank - 2, across = down + 1;
    if (down < 0 || down > 1 || left->rank != out->rank || right->rank != out->rank) return false;
    if (out->kind != FLOAT32 || left->kind != FLOAT32) return false;
    if (!is_dense(out, across) || !is_dense(left, across)) return false;
    if (out->shape[down] != left->shape[down] || out->shape[across] != right->shape[across] ||
        left->shape[across] != right->shape[down]) {
        return false;
    }
    ptrdiff_t batches = down ? out->shape[0] : 1;
    if (down && (left->shape[0] != batches || right->shape[0] != batches)) return false;
    bool has_dense_columns = is_dense(right, down);
    if (!has_dense_columns && !is_dense(right, across)) return false;
    for (ptrdiff_t batch = 0; batch < batches; batch++) {
        Product product = {
            .out = out->data + batch * out->strides[0],
            .left = left->data + batch * left->strides[0],
            .right = right->data + batch * right->strides[0],
            .rows = out->shape[down],
            .inner = left->shape[across],
            .columns = out->shape[across],
            .out_stride = out->strides[down],
            .left_stride = left->strides[down],
            .right_stride = right->strides[has_dense_columns ? across : down],
        };
        if (has_dense_columns) {
            FOR_KIND(right->kind, by_columns, product);
        } else {
            FOR_KIND(right->kind, by_rows, product);
        }
    }
    return true;
}
