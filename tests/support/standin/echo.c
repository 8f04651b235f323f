/* Writes down the arguments that an operator received. Part of libnnopbase.so. */
#include <inttypes.h>
#include <math.h>

#include "standin.h"

static _Thread_local FILE* out;
static _Thread_local char* lastPlan;
static _Thread_local size_t length;

const char* standinLastPlan(void) { return lastPlan; }

/* Every value is written after a comma, so every list starts with a word that says what it is. */
static bool beginList(const char* kind, const void* pointer) {
    fprintf(out, pointer ? ",[\"%s\"" : ",null", kind);
    return pointer;
}

#define ECHO_ITEMS(kind, sequence, echoItem)                                         \
    if (!beginList(kind, sequence)) return;                                          \
    for (uint64_t i = 0; i < (sequence)->size; i++) echoItem((sequence)->items[i]);  \
    fputc(']', out)

static void echoBytes(const void* bytes, size_t count) {
    fputs(",\"", out);
    for (size_t i = 0; i < count; i++) fprintf(out, "%02x", ((const unsigned char*)bytes)[i]);
    fputc('"', out);
}

void echoBegin(const char* name) {
    free(lastPlan);
    out = open_memstream(&lastPlan, &length);
    fprintf(out, "[\"%s\"", name);
}

int echoEnd(uint64_t* workspaceSize, aclOpExecutor** executor) {
    fputc(']', out);
    fclose(out);
    int status = standinPlan(workspaceSize, executor);
    if (!status) (*executor)->echo = strdup(lastPlan);
    return status;
}

void echoSigned(int64_t value) { fprintf(out, ",%" PRId64, value); }
void echoUnsigned(uint64_t value) { fprintf(out, ",%" PRIu64, value); }
void echoReal(double value) { fprintf(out, isfinite(value) ? ",%.17e" : ",\"%f\"", value); }

void echoString(const char* value) {
    if (!beginList("string", value)) return;
    echoBytes(value, strlen(value));
    fputc(']', out);
}

static void echoDims(const Dims* dims) { ECHO_ITEMS("dims", dims, echoSigned); }

void echoTensor(const aclTensor* tensor) {
    if (!beginList("tensor", tensor)) return;
    echoSigned(tensor->dtype);
    echoSigned(tensor->format);
    echoDims(&tensor->shape);
    echoDims(&tensor->strides);
    echoSigned(tensor->offset);
    echoDims(&tensor->storage);
    echoUnsigned((uintptr_t)tensor->data);
    fputc(']', out);
}

void echoScalar(const aclScalar* scalar) {
    if (!beginList("scalar", scalar)) return;
    echoSigned(scalar->dtype);
    echoBytes(scalar->bytes, sizeof(scalar->bytes));
    fputc(']', out);
}

void echoIntArray(const aclIntArray* array) { ECHO_ITEMS("ints", array, echoSigned); }
void echoFloatArray(const aclFloatArray* array) { ECHO_ITEMS("floats", array, echoReal); }
void echoBoolArray(const aclBoolArray* array) { ECHO_ITEMS("bools", array, echoSigned); }
void echoTensorList(const aclTensorList* list) { ECHO_ITEMS("tensors", list, echoTensor); }
void echoScalarList(const aclScalarList* list) { ECHO_ITEMS("scalars", list, echoScalar); }
