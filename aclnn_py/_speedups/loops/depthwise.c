/* A depthwise convolution's three products in float32, one plane at a time.
 *
 * The layout is that of convolution/windows.py with overscan: the wide plane is padded and split
 * into phases, the narrow one gets their pitch, and each tap is then one long run. That multiplies
 * by zeros which the formula lacks, so a result that is not finite is left to NumPy.
 */
#include <math.h>
#include <stdlib.h>

#include "vectors.h"

#define MOST_TAPS 256
/* Elements that are summed in float32 before they are added to a double. */
#define RUN 4096
/* Sums that grow side by side, so that none waits for its own last addition. */
#define SIDE_BY_SIDE 4
#define STEP (SIDE_BY_SIDE * LANES)

enum { WIDE_OUT, NARROW_OUT, WEIGHT_OUT, WIDE, NARROW, WEIGHT };

/* Where a plane's elements lie in a buffer, by rows and by columns. */
typedef struct {
    ptrdiff_t stride[2], before[2], size[2], area;
} Grid;

typedef struct {
    ptrdiff_t phase, shift;
    float weight;
    double gradient;
} Tap;

static char* element(const Array* array, ptrdiff_t first, ptrdiff_t second, ptrdiff_t row) {
    const ptrdiff_t* strides = array->strides;
    return array->data + first * strides[0] + second * strides[1] + row * strides[2];
}

INLINE void copy_run(char* to, ptrdiff_t to_step, const char* from, ptrdiff_t from_step,
                     ptrdiff_t count) {
    for (ptrdiff_t at = 0; at < count; at++) memcpy(to + at * to_step, from + at * from_step, 4);
}

/* Copies a plane into its phases, or out of them. What lies outside the grid is not touched. */
INLINE void move_plane(const Array* array, ptrdiff_t image, ptrdiff_t channel, float* buffer,
                       const Grid* grid, bool inwards) {
    const ptrdiff_t *stride = grid->stride, step = stride[1] * array->strides[3];
    for (ptrdiff_t column = 0; column < least(stride[1], array->shape[3]); column++) {
        ptrdiff_t x = column + grid->before[1];
        ptrdiff_t count = (array->shape[3] - column + stride[1] - 1) / stride[1];
        count = least(count, grid->size[1] - x / stride[1]);
        float* start = buffer + x % stride[1] * grid->area + x / stride[1];
        ptrdiff_t phase = grid->before[0] % stride[0], y = grid->before[0] / stride[0];
        for (ptrdiff_t row = 0; row < array->shape[2] && y < grid->size[0] && count > 0; row++) {
            char* outer = element(array, image, channel, row) + column * array->strides[3];
            char* inner = (char*)(start + phase * stride[1] * grid->area + y * grid->size[1]);
            if (step == 4) {
                memcpy(inwards ? inner : outer, inwards ? outer : inner, count * 4);
            } else if (inwards) {
                copy_run(inner, 4, outer, step, count);
            } else {
                copy_run(outer, step, inner, 4, count);
            }
            if (++phase == stride[0]) phase = 0, y++;
        }
    }
}

/* out = the sum of weights[i] * runs[i]. Returns whether all of it is finite. */
static bool weigh(float* out, const float** runs, const float* weights, int count, ptrdiff_t size) {
    Bits nans = {0};
    for (ptrdiff_t at = 0; at < size; at += STEP) {
        Floats totals[SIDE_BY_SIDE] = {0};
        for (int tap = 0; tap < count; tap++) {
            for (int side = 0; side < SIDE_BY_SIDE; side++) {
                totals[side] += weights[tap] * load(runs[tap] + at + side * LANES, FLOAT32);
            }
        }
        for (int side = 0; side < SIDE_BY_SIDE; side++) {
            nans |= are_nan(totals[side] - totals[side]);
            store(out + at + side * LANES, totals[side], FLOAT32);
        }
    }
    return !any(nans);
}

/* Adds to the gradients of `count` taps, which share each load of the narrow plane. */
INLINE void add_dots(Tap* taps, int count, const float* phases, const Grid* grid,
                     const float* narrow, ptrdiff_t size) {
    const float* runs[9];
    for (int tap = 0; tap < count; tap++) {
        runs[tap] = phases + taps[tap].phase * grid->area + taps[tap].shift;
    }
    for (ptrdiff_t start = 0; start < size; start += RUN) {
        Floats totals[9] = {0};
        for (ptrdiff_t at = start; at < least(start + RUN, size); at += LANES) {
            Floats x = load(narrow + at, FLOAT32);
            for (int tap = 0; tap < count; tap++) totals[tap] += x * load(runs[tap] + at, FLOAT32);
        }
        for (int tap = 0; tap < count; tap++) taps[tap].gradient += sum(totals[tap]);
    }
}

typedef struct {
    const Array* arrays;
    Grid wide, narrow;
    Tap taps[MOST_TAPS];
    int tap_count;
    /* The operands' phases, with zeros around them, and a result's. */
    float *wide_in, *narrow_in, *result;
} Work;

/* Narrow from all the taps, or one phase of wide from the taps that read it. */
static bool weigh_taps(const Work* work, ptrdiff_t phase, bool for_wide) {
    const float* runs[MOST_TAPS];
    float weights[MOST_TAPS];
    int count = 0;
    for (const Tap* tap = work->taps; tap < work->taps + work->tap_count; tap++) {
        if (for_wide && tap->phase != phase) continue;
        runs[count] = for_wide ? work->narrow_in - tap->shift
                               : work->wide_in + tap->phase * work->wide.area + tap->shift;
        weights[count++] = tap->weight;
    }
    ptrdiff_t size = for_wide ? work->wide.area : work->narrow.area;
    return weigh(work->result + phase * work->wide.area, runs, weights, count, size);
}

static bool do_plane(Work* work, ptrdiff_t image, ptrdiff_t channel) {
    const Array* arrays = work->arrays;
    const Grid *wide = &work->wide, *narrow = &work->narrow;
    if (arrays[NARROW_OUT].data || arrays[WEIGHT_OUT].data) {
        move_plane(&arrays[WIDE], image, channel, work->wide_in, wide, true);
    }
    if (arrays[WIDE_OUT].data || arrays[WEIGHT_OUT].data) {
        move_plane(&arrays[NARROW], image, channel, work->narrow_in, narrow, true);
    }
    if (arrays[NARROW_OUT].data) {
        if (!weigh_taps(work, 0, false)) return false;
        move_plane(&arrays[NARROW_OUT], image, channel, work->result, narrow, false);
    }
    if (arrays[WIDE_OUT].data) {
        for (ptrdiff_t phase = 0; phase < wide->stride[0] * wide->stride[1]; phase++) {
            if (!weigh_taps(work, phase, true)) return false;
        }
        move_plane(&arrays[WIDE_OUT], image, channel, work->result, wide, false);
    }
    for (int first = 0; arrays[WEIGHT_OUT].data && first < work->tap_count;) {
        Tap* taps = work->taps + first;
        if (work->tap_count - first >= 9) {
            add_dots(taps, 9, work->wide_in, wide, work->narrow_in, narrow->area), first += 9;
        } else {
            add_dots(taps, 1, work->wide_in, wide, work->narrow_in, narrow->area), first += 1;
        }
    }
    return true;
}

static bool do_channel(Work* work, ptrdiff_t channel) {
    const Array *weight = &work->arrays[WEIGHT], *out = &work->arrays[WEIGHT_OUT];
    ptrdiff_t columns = weight->shape[3];
    for (int at = 0; at < work->tap_count; at++) {
        work->taps[at].gradient = 0;
        if (!work->arrays[WIDE_OUT].data && !work->arrays[NARROW_OUT].data) continue;
        char* from = element(weight, channel, 0, at / columns) + at % columns * weight->strides[3];
        memcpy(&work->taps[at].weight, from, 4);
    }
    for (ptrdiff_t image = 0; image < work->arrays[WIDE].shape[0]; image++) {
        if (!do_plane(work, image, channel)) return false;
    }
    for (int at = 0; out->data && at < work->tap_count; at++) {
        float total = (float)work->taps[at].gradient;
        if (!isfinite(total)) return false;
        memcpy(element(out, channel, 0, at / columns) + at % columns * out->strides[3], &total, 4);
    }
    return true;
}

static bool suits(const Array* arrays) {
    for (int at = WIDE_OUT; at <= WEIGHT_OUT; at++) {
        const Array *out = &arrays[at], *in = &arrays[at + WIDE];
        bool is_read = arrays[(at + 1) % 3].data || arrays[(at + 2) % 3].data;
        if (in->rank != 4 || !size_of(in) || (is_read && in->kind != FLOAT32)) return false;
        if (!out->data) continue;
        if (out->kind != FLOAT32 || memcmp(out->shape, in->shape, sizeof in->shape)) return false;
    }
    const ptrdiff_t *wide = arrays[WIDE].shape, *narrow = arrays[NARROW].shape;
    const ptrdiff_t* weight = arrays[WEIGHT].shape;
    return wide[0] == narrow[0] && wide[1] == narrow[1] && weight[0] == wide[1] && weight[1] == 1 &&
           weight[2] * weight[3] <= MOST_TAPS;
}

/* The results and then the operands, each as wide, narrow and weight. Then the stride, the dilation
 * and the pad before, for the rows and for the columns. */
bool depthwise(const Array* arrays, const double* numbers) {
    if (!suits(arrays)) return false;
    const ptrdiff_t *kernel = arrays[WEIGHT].shape + 2, *narrow = arrays[NARROW].shape + 2;
    Work work = {arrays, .tap_count = (int)(kernel[0] * kernel[1])};
    Grid* grid = &work.wide;
    ptrdiff_t dilation[2];
    double padded = 1, plain = 1;
    for (int axis = 0; axis < 2; axis++) {
        const double *own = numbers + 3 * axis, wide = (double)arrays[WIDE].shape[2 + axis];
        double reach = floor((double)(kernel[axis] - 1) * own[1] / own[0]) + (double)narrow[axis];
        double size = fmax(reach, ceil((own[2] + wide) / own[0]));
        padded *= size * own[0], plain *= wide;
        if (own[0] < 1 || own[1] < 1 || own[2] < 0 || padded > 8 * plain + 4096) return false;
        grid->stride[axis] = (ptrdiff_t)own[0], grid->before[axis] = (ptrdiff_t)own[2];
        grid->size[axis] = (ptrdiff_t)size, dilation[axis] = kernel[axis] > 1 ? (ptrdiff_t)own[1] : 1;
    }
    ptrdiff_t pitch = grid->size[1];
    grid->area = (grid->size[0] * pitch + STEP - 1) / STEP * STEP;
    work.narrow = (Grid){{1, 1}, {0, 0}, {narrow[0], pitch}, narrow[0] * pitch};
    for (int at = 0; at < work.tap_count; at++) {
        ptrdiff_t y = at / kernel[1] * dilation[0], x = at % kernel[1] * dilation[1];
        work.taps[at].phase = y % grid->stride[0] * grid->stride[1] + x % grid->stride[1];
        work.taps[at].shift = y / grid->stride[0] * pitch + x / grid->stride[1];
    }
    /* A shifted run stays within one area before or after its own. */
    ptrdiff_t phases = grid->stride[0] * grid->stride[1] * grid->area;
    work.wide_in = calloc(2 * phases + 3 * grid->area + STEP, sizeof(float));
    if (!work.wide_in) return false;
    work.narrow_in = work.wide_in + phases + 2 * grid->area + STEP;
    work.result = work.narrow_in + grid->area;
    bool done = true;
    for (ptrdiff_t channel = 0; done && channel < arrays[WIDE].shape[1]; channel++) {
        done = do_channel(&work, channel);
    }
    free(work.wide_in);
    return done;
}
