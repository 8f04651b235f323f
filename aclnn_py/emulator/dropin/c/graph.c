/* Graph operators: CANN's older way to run an operator, with descriptors of its own.
 *
 * A call is written down as one line for each tensor and attribute, which graph.py reads.
 */
#include "core.h"

#include "forward.h"

#define MAX_RANK 25
#define MAX_ATTRIBUTE_BYTES (1 << 20)

typedef struct {
    int dtype, format, placement, rank;
    int64_t dims[MAX_RANK], tile_width;
} TensorDesc;

typedef struct {
    void* data;
    size_t size;
} DataBuffer;

#define FIND(Type, name, kind, handle)      \
    Type* name = find_object(kind, handle); \
    REQUIRE(name, ACL_ERROR_INVALID_PARAM, #handle " is NULL, or was destroyed already")

static aclError destroy(Kind kind, const void* handle) {
    LOCKED;
    FIND(void, object, kind, handle);
    delete_object(handle);
    return 0;
}

aclTensorDesc* aclCreateTensorDesc(aclDataType dataType, int numDims, const int64_t* dims,
                                   aclFormat format) {
    LOCKED;
    if (numDims < 0 || numDims > MAX_RANK || (numDims && !dims)) {
        FAIL(0, "dims is NULL, or numDims (%d) is not in 0..%d", numDims, MAX_RANK);
        return NULL;
    }
    void* handle = NULL;
    TensorDesc* tensor = new_object(GRAPH_TENSOR, sizeof *tensor, &handle);
    if (tensor) *tensor = (TensorDesc){.dtype = dataType, .format = format, .rank = numDims};
    if (tensor && numDims) memcpy(tensor->dims, dims, (size_t)numDims * sizeof *dims);
    return handle;
}

void aclDestroyTensorDesc(const aclTensorDesc* desc) { destroy(GRAPH_TENSOR, desc); }

#define DEFINE_SETTER(function, Type, member)            \
    aclError function(aclTensorDesc* desc, Type value) { \
        LOCKED;                                        \
        FIND(TensorDesc, tensor, GRAPH_TENSOR, desc);  \
        tensor->member = value;                        \
        return 0;                                      \
    }

DEFINE_SETTER(aclSetTensorFormat, aclFormat, format)
DEFINE_SETTER(aclSetTensorPlaceMent, aclMemType, placement)

/* Of the stored shape, only the width of FRACTAL_NZ's tiles does not follow from the rest. */
aclError aclSetTensorShape(aclTensorDesc* desc, int numDims, const int64_t* dims) {
    LOCKED;
    FIND(TensorDesc, tensor, GRAPH_TENSOR, desc);
    NOT_NULL(dims || !numDims);
    tensor->tile_width = numDims > 0 ? dims[numDims - 1] : 0;
    return 0;
}

/* Inputs are told apart by their positions. */
void aclSetTensorDescName(aclTensorDesc* desc, const char* name) { (void)desc, (void)name; }

#define DEFINE_GETTER(Type, function, member)                 \
    Type function(const aclTensorDesc* desc) {                \
        LOCKED;                                               \
        TensorDesc* tensor = find_object(GRAPH_TENSOR, desc); \
        return (Type)(tensor ? tensor->member : -1);          \
    }

DEFINE_GETTER(aclDataType, aclGetTensorDescType, dtype)
DEFINE_GETTER(aclFormat, aclGetTensorDescFormat, format)
DEFINE_GETTER(size_t, aclGetTensorDescNumDims, rank)

aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t index, int64_t* dimSize) {
    LOCKED;
    FIND(TensorDesc, tensor, GRAPH_TENSOR, desc);
    NOT_NULL(dimSize);
    REQUIRE(index < (size_t)tensor->rank, ACL_ERROR_INVALID_PARAM, "there is no axis %zu", index);
    *dimSize = tensor->dims[index];
    return 0;
}

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) {
    LOCKED;
    void* handle = NULL;
    DataBuffer* buffer = new_object(GRAPH_BUFFER, sizeof *buffer, &handle);
    if (buffer) *buffer = (DataBuffer){data, size};
    return handle;
}

aclError aclDestroyDataBuffer(const aclDataBuffer* buffer) { return destroy(GRAPH_BUFFER, buffer); }

/* Attributes are their lines: "attribute NAME KIND VALUE", with NAME and VALUE in hexadecimal. */
aclopAttr* aclopCreateAttr(void) {
    LOCKED;
    void* handle = NULL;
    new_object(GRAPH_ATTRIBUTES, 1, &handle);
    return handle;
}

void aclopDestroyAttr(const aclopAttr* attr) { destroy(GRAPH_ATTRIBUTES, attr); }

static char* write_hex(char* end, const void* data, size_t size) {
    for (size_t at = 0; at < size; at++) end += sprintf(end, "%02x", ((const uint8_t*)data)[at]);
    return end;
}

static aclError set_attribute(void* attr, const char* name, const char* kind, const void* value,
                              size_t size) {
    LOCKED;
    FIND(char, lines, GRAPH_ATTRIBUTES, attr);
    NOT_NULL(name && (value || !size));
    REQUIRE(size <= MAX_ATTRIBUTE_BYTES, ACL_ERROR_INVALID_PARAM, "the value is over 1 MiB");
    size_t length = strlen(lines);
    lines = resize_object(attr, length + 2 * (strlen(name) + size) + strlen(kind) + 16);
    REQUIRE(lines, ACL_ERROR_INVALID_PARAM, "the host is out of memory");
    char* end = write_hex(stpcpy(lines + length, "attribute "), name, strlen(name));
    strcpy(write_hex(end + sprintf(end, " %s ", kind), value, size), "\n");
    return 0;
}

#define DEFINE_ATTRIBUTE(Name, Type, kind)                                                        \
    aclError aclopSetAttr##Name(aclopAttr* attr, const char* name, Type value) {                  \
        return set_attribute(attr, name, kind, &value, sizeof value);                             \
    }                                                                                             \
    aclError aclopSetAttrList##Name(aclopAttr* attr, const char* name, int count,                 \
                                    const Type* values) {                                         \
        return set_attribute(attr, name, kind "[]", values, (size_t)count * sizeof *values);      \
    }

DEFINE_ATTRIBUTE(Bool, uint8_t, "bool")
DEFINE_ATTRIBUTE(Int, int64_t, "int64")
DEFINE_ATTRIBUTE(Float, float, "float32")
DEFINE_ATTRIBUTE(DataType, aclDataType, "int32")

aclError aclopSetAttrString(aclopAttr* attr, const char* name, const char* value) {
    NOT_NULL(value);
    return set_attribute(attr, name, "text", value, strlen(value));
}

/* "ROLE DTYPE FORMAT PLACEMENT ADDRESS BYTES DIMS..." for each tensor. */
static aclError write_tensors(FILE* call, const char* role, int count,
                              const aclTensorDesc* const* descs,
                              const aclDataBuffer* const* buffers) {
    LOCKED;
    NOT_NULL(count <= 0 || (descs && buffers));
    for (int at = 0; at < count; at++) {
        FIND(TensorDesc, tensor, GRAPH_TENSOR, descs[at]);
        FIND(DataBuffer, buffer, GRAPH_BUFFER, buffers[at]);
        fprintf(call, "%s %d %d %d %zu %zu", role, tensor->dtype, tensor->format, tensor->placement,
                (size_t)(uintptr_t)buffer->data, buffer->size);
        fprintf(call, " %lld", (long long)tensor->tile_width);
        for (int axis = 0; axis < tensor->rank; axis++) {
            fprintf(call, " %lld", (long long)tensor->dims[axis]);
        }
        fputc('\n', call);
    }
    return 0;
}

static aclError write_attributes(FILE* call, const void* attr) {
    LOCKED;
    if (!attr) return 0;
    FIND(char, lines, GRAPH_ATTRIBUTES, attr);
    fputs(lines, call);
    return 0;
}

aclError aclopCompileAndExecute(const char* opType, int numInputs,
                                const aclTensorDesc* const* inputDesc,
                                const aclDataBuffer* const* inputs, int numOutputs,
                                const aclTensorDesc* const* outputDesc,
                                aclDataBuffer* const* outputs, const aclopAttr* attr,
                                aclopEngineType engineType, aclopCompileType compileFlag,
                                const char* opPath, aclrtStream stream) {
    (void)engineType, (void)compileFlag, (void)opPath;
    NOT_NULL(opType);
    char* text = NULL;
    size_t size = 0;
    FILE* call = open_memstream(&text, &size);
    REQUIRE(call, ACL_ERROR_INVALID_PARAM, "the host is out of memory");
    int status = write_tensors(call, "input", numInputs, inputDesc, inputs);
    if (!status) status = write_tensors(call, "output", numOutputs, outputDesc, (void*)outputs);
    if (!status) status = write_attributes(call, attr);
    fclose(call);
    /* As a phase two, with the text for the workspace and the name for the executor. */
    if (!status) {
        status = aclnnPyLaunch((uintptr_t)text, size, (uintptr_t)opType, (uintptr_t)stream, __func__);
    }
    free(text);
    return status;
}

/* This form may rewrite the outputs' shapes, which no graph operator here has to. */
aclError aclopCompileAndExecuteV2(const char* opType, int numInputs, aclTensorDesc** inputDesc,
                                  aclDataBuffer** inputs, int numOutputs,
                                  aclTensorDesc** outputDesc, aclDataBuffer** outputs,
                                  aclopAttr* attr, aclopEngineType engineType,
                                  aclopCompileType compileFlag, const char* opPath,
                                  aclrtStream stream) {
    return aclopCompileAndExecute(opType, numInputs, (void*)inputDesc, (void*)inputs, numOutputs,
                                  (void*)outputDesc, outputs, attr, engineType, compileFlag, opPath,
                                  stream);
}
