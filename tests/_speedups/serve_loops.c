/* Runs the loops on arrays that come through a pipe, so that qemu needs no Python.
 *
 * A request is a loop's index, each array as an Array whose `data` is an offset into the bytes that
 * follow it, and the numbers. The answer is the result, and every array's bytes again.
 */
#include <stdio.h>
#include <stdlib.h>

#include "loops.h"

static void take(void* to, size_t size) {
    if (size && !fread(to, size, 1, stdin)) exit(0);
}

int main(void) {
    for (;;) {
        size_t index, sizes[MAX_OPERANDS];
        Array arrays[MAX_OPERANDS];
        char* memory[MAX_OPERANDS];
        double numbers[MAX_OPERANDS];
        take(&index, sizeof index);
        const Loop* loop = &LOOPS[index];
        for (int at = 0; at < loop->arrays; at++) {
            take(&arrays[at], sizeof(Array));
            take(&sizes[at], sizeof(size_t));
            take(memory[at] = malloc(sizes[at]), sizes[at]);
            arrays[at].data = sizes[at] ? memory[at] + (size_t)arrays[at].data : NULL;
        }
        take(numbers, loop->numbers * sizeof(double));
        putchar(loop->run(arrays, numbers));
        for (int at = 0; at < loop->arrays; at++) {
            fwrite(memory[at], 1, sizes[at], stdout);
            free(memory[at]);
        }
        fflush(stdout);
    }
}
