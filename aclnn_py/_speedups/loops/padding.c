/* The gradient of reflection padding, summed in the order of padding/kernels.py. */
#include <stdlib.h>

#include "vectors.h"

/* Along one axis: the padded places that copy an element. Its own is the first. */
typedef struct {
    ptrdiff_t offsets[3];
    int count;
} Copies;

INLINE Copies copies_of(ptrdiff_t at, const Array* out, const Array* grads, int axis,
                        ptrdiff_t before) {
    ptrdiff_t last = out->shape[axis] - 1, stride = grads->strides[axis];
    Copies found = {{(before + at) * stride}, 1};
    if (at && at <= before) found.offsets[found.count++] = (before - at) * stride;
    if (at < last && before + 2 * last - at < grads->shape[axis]) {
        found.offsets[found.count++] = (before + 2 * last - at) * stride;
    }
    return found;
}

INLINE Floats summed(const char* from, const Copies* planes, const Copies* rows, ptrdiff_t count,
                     Kind kind) {
    Floats total = {0};
    for (int row = 0; row < rows->count; row++) {
        Floats part = {0};
        for (int plane = 0; plane < planes->count; plane++) {
            const char* at = from + planes->offsets[plane] + rows->offsets[row];
            Floats term = count == LANES ? load(at, kind) : load_some(at, width_of(kind), count, kind);
            part = plane ? part + term : term;
        }
        total = row ? total + part : part;
    }
    return total;
}

/* The last vector of a row overlaps the one before it, where the row is long enough. */
#define EACH_VECTOR(at, length)                                                      \
    for (ptrdiff_t next = 0, at; at = least(next, (length) < LANES ? 0 : (length) - LANES), \
                   next < (length); next += LANES)

INLINE void sum_rows(float* sums, const char* from, Copies planes, Copies rows, ptrdiff_t length,
                     Kind kind) {
    if (planes.count == 1 && rows.count == 1 && length >= LANES) {
        from += planes.offsets[0] + rows.offsets[0];
        EACH_VECTOR(at, length) store(sums + at, load(from + at * width_of(kind), kind), FLOAT32);
        return;
    }
    EACH_VECTOR(at, length) {
        Floats total = summed(from + at * width_of(kind), &planes, &rows, least(length, LANES), kind);
        store(sums + at, total, FLOAT32);
    }
}

INLINE Bits write_row(char* to, float* sums, ptrdiff_t length, ptrdiff_t before, ptrdiff_t after,
                      Kind kind) {
    Bits nans = {0};
    float *first = sums + before, *last = first + length - 1;
    for (ptrdiff_t step = 1; step <= before; step++) first[step] += first[-step];
    for (ptrdiff_t step = 1; step <= after; step++) last[-step] += last[step];
    EACH_VECTOR(at, length) {
        Floats total = load(first + at, FLOAT32);
        nans |= are_nan(total);
        if (length >= LANES) {
            store(to + at * width_of(kind), total, kind);
        } else {
            store_some(to, width_of(kind), length, total, kind);
        }
    }
    return nans;
}

INLINE bool fold(Array out, Array grads, const ptrdiff_t* before, float* sums, Kind kind) {
    Bits nans = {0};
    ptrdiff_t length = out.shape[3], after = grads.shape[3] - length - before[2];
    for (ptrdiff_t volume = 0; volume < out.shape[0]; volume++) {
        const char* from = grads.data + volume * grads.strides[0];
        for (ptrdiff_t plane = 0; plane < out.shape[1]; plane++) {
            Copies planes = copies_of(plane, &out, &grads, 1, before[0]);
            char* to = out.data + volume * out.strides[0] + plane * out.strides[1];
            for (ptrdiff_t row = 0; row < out.shape[2]; row++) {
                Copies rows = copies_of(row, &out, &grads, 2, before[1]);
                sum_rows(sums, from, planes, rows, grads.shape[3], kind);
                nans |= write_row(to + row * out.strides[2], sums, length, before[2], after, kind);
            }
        }
    }
    return !any(nans);
}

/* out and gradients, each (volumes, planes, rows, columns); the pads before the last three axes. */
bool fold_reflection(const Array* arrays, const double* numbers) {
    const Array *out = &arrays[0], *grads = &arrays[1];
    if (out->rank != 4 || grads->rank != 4 || out->shape[0] != grads->shape[0]) return false;
    if (out->kind != grads->kind || !is_dense(out, 3) || !is_dense(grads, 3)) return false;
    ptrdiff_t before[3];
    for (int axis = 1; axis < 4; axis++) {
        ptrdiff_t size = out->shape[axis], pad = before[axis - 1] = (ptrdiff_t)numbers[axis - 1];
        ptrdiff_t after = grads->shape[axis] - size - pad;
        if (pad < 0 || after < 0 || pad >= size || after >= size) return false;
    }
    float* sums = calloc(grads->shape[3] + LANES, sizeof(float));
    bool done = sums && FOR_KIND(out->kind, fold, *out, *grads, before, sums);
    free(sums);
    return done;
}
