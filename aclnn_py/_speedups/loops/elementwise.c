/* Conversions, 16-bit arithmetic and Hardtanh's gradient. Inputs broadcast to the output. */
#include "vectors.h"

#define MOST 3

/* One run along the last axis of each array. */
typedef struct {
    char* data[MOST];
    ptrdiff_t strides[MOST], count;
    Kind to, from;
    bool is_dense;
    const double* numbers;
} Row;

typedef Floats Formula(Floats first, Floats second, const float* settings, Bits* nans);

/* `row` is a copy, which the stores cannot change, so that its fields stay in registers. */
INLINE bool map(Row row, Formula* formula, const float* settings, Kind to, Kind from) {
    Bits nans = {0};
    ptrdiff_t at = 0;
    char repeated[sizeof(Floats)];
    const char* seconds = row.strides[2] ? row.data[2] : repeated;
    for (int lane = 0; !row.strides[2] && lane < LANES; lane++) {
        memcpy(repeated + lane * width_of(from), row.data[2], width_of(from));
    }
    for (; row.is_dense && at + LANES <= row.count; at += LANES) {
        Floats first = load(row.data[1] + at * width_of(from), from);
        Floats second = load(seconds + at * row.strides[2], from);
        store(row.data[0] + at * width_of(to), formula(first, second, settings, &nans), to);
    }
    for (; at < row.count; at += LANES) {
        ptrdiff_t count = least(LANES, row.count - at);
        Floats first = load_some(row.data[1] + at * row.strides[1], row.strides[1], count, from);
        Floats second = load_some(row.data[2] + at * row.strides[2], row.strides[2], count, from);
        Bits found = {0};
        Floats result = formula(first, second, settings, &found);
        nans |= found & (Bits)((Bits){0, 1, 2, 3, 4, 5, 6, 7} < (uint32_t)count);
        store_some(row.data[0] + at * row.strides[0], row.strides[0], count, result, to);
    }
    return !any(nans);
}

static bool broadcast(const Array* in, const Array* out, Array* result) {
    *result = (Array){.data = in->data, .kind = in->kind};
    int added = out->rank - in->rank;
    for (int axis = 0; added >= 0 && axis < in->rank; axis++) {
        if (in->shape[axis] != 1 && in->shape[axis] != out->shape[added + axis]) return false;
        result->strides[added + axis] = in->shape[axis] == 1 ? 0 : in->strides[axis];
    }
    return added >= 0;
}

/* Axes that run on into the last one are merged with it. A lone input stands for both. */
static bool by_rows(const Array* arrays, int count, const double* numbers, bool (*work)(Row)) {
    Array first, second;
    const Array* operands[MOST] = {&arrays[0], &first, &second};
    if (!broadcast(&arrays[1], arrays, &first) || !broadcast(&arrays[count - 1], arrays, &second)) {
        return false;
    }
    const ptrdiff_t* shape = arrays->shape;
    Row row = {.count = 1, .to = arrays[0].kind, .from = arrays[1].kind, .numbers = numbers};
    int outer = arrays->rank;
    if (second.kind != row.from) return false;
    for (; outer; row.count *= shape[--outer]) {
        bool merges = true;
        for (int each = 0; each < MOST && shape[outer - 1] != 1; each++) {
            if (row.count == 1) row.strides[each] = operands[each]->strides[outer - 1];
            merges &= operands[each]->strides[outer - 1] == row.strides[each] * row.count;
        }
        if (!merges) break;
    }
    row.is_dense = row.strides[0] == width_of(row.to) && row.strides[1] == width_of(row.from) &&
                   (row.strides[2] == width_of(row.from) || !row.strides[2]);
    ptrdiff_t index[MAX_RANK] = {0};
    for (ptrdiff_t left = size_of(arrays); left > 0; left -= row.count) {
        for (int each = 0; each < MOST; each++) {
            row.data[each] = operands[each]->data;
            for (int axis = 0; axis < outer; axis++) {
                row.data[each] += index[axis] * operands[each]->strides[axis];
            }
        }
        if (!work(row)) return false;
        for (int axis = outer; axis-- && ++index[axis] == shape[axis];) index[axis] = 0;
    }
    return true;
}

#define FORMULA(name)                                                  \
    INLINE Floats name(Floats x, Floats y __attribute__((unused)),     \
                       const float* settings __attribute__((unused)), Bits* nans)

FORMULA(same) { return *nans |= are_nan(x), x; }

static bool convert_row(Row row) {
    if (row.to == FLOAT32) return FOR_KIND(row.from, map, row, same, NULL, FLOAT32);
    if (row.from != FLOAT32) return false;
    return row.to == FLOAT16 ? map(row, same, NULL, FLOAT16, FLOAT32)
                             : map(row, same, NULL, BFLOAT16, FLOAT32);
}

bool convert(const Array* arrays, const double* numbers) {
    return by_rows(arrays, 2, numbers, convert_row);
}

FORMULA(as_float16) { return *nans |= are_nan(x), from_float16(to_float16(x)); }
FORMULA(as_bfloat16) { return *nans |= are_nan(x), from_halves(to_halves(x, BFLOAT16), BFLOAT16); }

static bool round_row(Row row) {
    if (row.to != FLOAT32 || row.from != FLOAT32) return false;
    return row.numbers[0] ? map(row, as_bfloat16, NULL, FLOAT32, FLOAT32)
                          : map(row, as_float16, NULL, FLOAT32, FLOAT32);
}

/* The number is 1 for bfloat16 and 0 for float16. */
bool round_through(const Array* arrays, const double* numbers) {
    return by_rows(arrays, 2, numbers, round_row);
}

FORMULA(as_hf32) {
    uint32_t unit = (uint32_t)settings[0];
    return *nans |= are_nan(x), (Floats)(((Bits)x + unit / 2) & -unit);
}

static bool hf32_row(Row row) {
    const float unit = (float)(1 << (int)row.numbers[0]);
    return row.to == FLOAT32 && row.from == FLOAT32 && map(row, as_hf32, &unit, FLOAT32, FLOAT32);
}

/* The number is that of the bits to drop. */
bool round_to_hf32(const Array* arrays, const double* numbers) {
    return by_rows(arrays, 2, numbers, hf32_row);
}

#define OPERATION(name, sign)                                               \
    FORMULA(name) {                                                         \
        Floats result = x sign (settings ? all(*settings) : y);             \
        return *nans |= are_nan(result), result;                            \
    }
OPERATION(plus, +)
OPERATION(minus, -)
OPERATION(times, *)
OPERATION(over, /)

INLINE bool operate(Row row, const float* number, Kind kind) {
    switch ((int)row.numbers[0]) {
        case '+': return map(row, plus, number, kind, kind);
        case '-': return map(row, minus, number, kind, kind);
        case '*': return map(row, times, number, kind, kind);
        default: return map(row, over, number, kind, kind);
    }
}

INLINE bool operate_on_halves(Row row, const float* number) {
    if (row.to != row.from || row.to == FLOAT32) return false;
    return row.to == FLOAT16 ? operate(row, number, FLOAT16) : operate(row, number, BFLOAT16);
}

static bool arrays_row(Row row) { return operate_on_halves(row, NULL); }
static bool number_row(Row row) { return operate_on_halves(row, &(float){(float)row.numbers[1]}); }

/* The first number is the character of the operation. */
bool arithmetic(const Array* arrays, const double* numbers) {
    return by_rows(arrays, 3, numbers, arrays_row);
}

bool arithmetic_with_number(const Array* arrays, const double* numbers) {
    return by_rows(arrays, 2, numbers, number_row);
}

/* A product with zero keeps the sign, and is NaN for infinity. */
FORMULA(masked) {
    Bits outside = (Bits)(y <= all(settings[0])) | (Bits)(y >= all(settings[1]));
    *nans |= are_nan(x - x);
    return (Floats)((Bits)x & (~outside | (Bits)all(settings[2])));
}

INLINE bool hardtanh_of(Row row, Kind kind) {
    const float settings[] = {row.numbers[0], row.numbers[1], row.numbers[2] ? 0.0f : -0.0f};
    return map(row, masked, settings, kind, kind);
}

static bool hardtanh_row(Row row) {
    return row.to == row.from && FOR_KIND(row.to, hardtanh_of, row);
}

/* out, gradients, values; the two bounds, and whether the chip selects or multiplies. */
bool hardtanh_backward(const Array* arrays, const double* numbers) {
    return by_rows(arrays, 3, numbers, hardtanh_row);
}
