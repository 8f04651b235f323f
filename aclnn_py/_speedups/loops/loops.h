/* Loops over arrays of floats. They know nothing of Python, so that qemu can run them alone. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#define MAX_RANK 8
#define MAX_OPERANDS 6

typedef enum { FLOAT32, FLOAT16, BFLOAT16 } Kind;

/* Strides are in bytes. `data` is NULL for an array that is left out. */
typedef struct {
    char* data;
    Kind kind;
    int rank;
    ptrdiff_t shape[MAX_RANK], strides[MAX_RANK];
} Array;

/* Outputs come first, and overlap no input. A loop returns false to leave the work to NumPy: for a
 * layout that it lacks, or a NaN, whose bits each processor passes on in its own way. */
typedef bool Run(const Array* arrays, const double* numbers);
Run convert, round_through, round_to_hf32, arithmetic, arithmetic_with_number, hardtanh_backward,
    fold_reflection, thin_product, depthwise;

typedef struct {
    const char* name;
    Run* run;
    int arrays, numbers;
} Loop;

static const Loop LOOPS[] __attribute__((unused)) = {
    {"convert", convert, 2, 0},
    {"round_through", round_through, 2, 1},
    {"round_to_hf32", round_to_hf32, 2, 1},
    {"arithmetic", arithmetic, 3, 1},
    {"arithmetic_with_number", arithmetic_with_number, 2, 2},
    {"hardtanh_backward", hardtanh_backward, 3, 3},
    {"fold_reflection", fold_reflection, 2, 3},
    {"thin_product", thin_product, 3, 0},
    {"depthwise", depthwise, 6, 6},
    {0},
};

static inline ptrdiff_t width_of(Kind kind) { return kind == FLOAT32 ? 4 : 2; }

static inline ptrdiff_t size_of(const Array* array) {
    ptrdiff_t size = 1;
    for (int axis = 0; axis < array->rank; axis++) size *= array->shape[axis];
    return size;
}

static inline bool is_dense(const Array* array, int axis) {
    return array->shape[axis] == 1 || array->strides[axis] == width_of(array->kind);
}
