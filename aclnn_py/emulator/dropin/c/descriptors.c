/* Descriptors. Each is a row of 64-bit words, which descriptors.py reads in one call. */
#include "core.h"

#include <dlfcn.h>

#define MAX_LENGTH ((uint64_t)1 << 28)

static const char* const NAMES[] = {
    [TENSOR] = "aclTensor",          [SCALAR] = "aclScalar",        [INT_ARRAY] = "aclIntArray",
    [FLOAT_ARRAY] = "aclFloatArray", [BOOL_ARRAY] = "aclBoolArray", [TENSOR_LIST] = "aclTensorList",
    [SCALAR_LIST] = "aclScalarList",
};

static int find(const char* caller, Kind kind, const void* handle, int64_t** words) {
    Descriptor* descriptor = find_object(kind, handle);
    *words = descriptor ? descriptor->words : NULL;
    if (descriptor) return 0;
    if (!handle) return fail_in(caller, ACLNN_ERR_PARAM_NULLPTR, "the %s is NULL", NAMES[kind]);
    return fail_in(caller, ACLNN_ERR_PARAM_INVALID,
                   "the %s was destroyed already (a list destroys its members), or is not one",
                   NAMES[kind]);
}

static void* create(Kind kind, int64_t first, const void* items, size_t size) {
    LOCKED;
    void* handle = NULL;
    Descriptor* descriptor = new_object(kind, sizeof(Descriptor) + sizeof first + size, &handle);
    if (!descriptor) return NULL;
    descriptor->size = (int64_t)(sizeof first + size);
    descriptor->words[0] = first;
    if (size) memcpy(&descriptor->words[1], items, size);
    return handle;
}

static void* create_row(const char* caller, Kind kind, const void* items, uint64_t length,
                        size_t item_size) {
    if (length > MAX_LENGTH || (length && !items)) {
        fail_in(caller, 0, "value is NULL, or size (%llu) is absurd", (unsigned long long)length);
        return NULL;
    }
    return create(kind, (int64_t)length, items, length * item_size);
}

static int destroy(const char* caller, Kind kind, const void* handle) {
    int64_t* words;
    if (!handle) return 0;
    TRY(find(caller, kind, handle, &words));
    int status = 0;
    for (int64_t at = 0; kind >= TENSOR_LIST && at < words[LENGTH]; at++) {
        Kind member = kind == TENSOR_LIST ? TENSOR : SCALAR;
        int failure = destroy(caller, member, (void*)(uintptr_t)words[ITEMS + at]);
        if (failure) status = failure;
    }
    delete_object(handle);
    return status;
}

#define DEFINE_DESTROY(Name, kind)                          \
    aclnnStatus aclDestroy##Name(const acl##Name* handle) { \
        LOCKED;                                             \
        return destroy(__func__, kind, handle);             \
    }

#define DEFINE_ROW(Name, kind, Item)                                          \
    DEFINE_DESTROY(Name, kind)                                                \
    acl##Name* aclCreate##Name(Item const* value, uint64_t size) {            \
        return create_row(__func__, kind, value, size, sizeof *value);        \
    }                                                                         \
    aclnnStatus aclGet##Name##Size(const acl##Name* handle, uint64_t* size) { \
        LOCKED;                                                               \
        int64_t* words;                                                       \
        REQUIRE(size, ACLNN_ERR_PARAM_NULLPTR, "size is NULL");               \
        TRY(find(__func__, kind, handle, &words));                            \
        *size = (uint64_t)words[LENGTH];                                      \
        return 0;                                                             \
    }

DEFINE_DESTROY(Tensor, TENSOR)
DEFINE_DESTROY(Scalar, SCALAR)
DEFINE_ROW(IntArray, INT_ARRAY, int64_t)
DEFINE_ROW(FloatArray, FLOAT_ARRAY, float)
DEFINE_ROW(BoolArray, BOOL_ARRAY, bool)
DEFINE_ROW(TensorList, TENSOR_LIST, const aclTensor*)
DEFINE_ROW(ScalarList, SCALAR_LIST, const aclScalar*)

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
    if (value) return create(SCALAR, dataType, value, aclDataTypeSize(dataType));
    FAIL(0, "value is NULL");
    return NULL;
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum,
                          aclDataType dataType, const int64_t* stride, int64_t offset,
                          aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                          void* tensorDataAddr) {
    LOCKED;
    int64_t* words;
    TRY(find(__func__, TENSOR, tensor, &words));
    REQUIRE((viewDims || !viewDimsNum) && (storageDims || !storageDimsNum), ACLNN_ERR_PARAM_NULLPTR,
            "dims are NULL, but their count is not 0");
    REQUIRE(viewDimsNum <= MAX_LENGTH && storageDimsNum <= MAX_LENGTH, ACLNN_ERR_PARAM_INVALID,
            "the count of dims is absurd");
    size_t size = (DIMS + 2 * viewDimsNum + storageDimsNum) * sizeof(int64_t);
    Descriptor* descriptor = resize_object(tensor, sizeof(Descriptor) + size);
    REQUIRE(descriptor, ACLNN_ERR_INNER, "the host is out of memory");
    descriptor->size = (int64_t)size;
    words = descriptor->words;
    words[DTYPE] = dataType;
    words[FORMAT] = format;
    words[OFFSET] = offset;
    words[ADDRESS] = (int64_t)(uintptr_t)tensorDataAddr;
    words[RANK] = (int64_t)viewDimsNum;
    words[STORAGE_RANK] = (int64_t)storageDimsNum;
    uint64_t step = 1;
    for (uint64_t axis = viewDimsNum; axis-- > 0;) {
        words[DIMS + axis] = viewDims[axis];
        words[DIMS + viewDimsNum + axis] = stride ? stride[axis] : (int64_t)step;
        step *= viewDims[axis] > 1 ? (uint64_t)viewDims[axis] : 1;
    }
    for (uint64_t axis = 0; axis < storageDimsNum; axis++) {
        words[DIMS + 2 * viewDimsNum + axis] = storageDims[axis];
    }
    return 0;
}

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                           const int64_t* stride, int64_t offset, aclFormat format,
                           const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData) {
    aclTensor* tensor = create(TENSOR, dataType, NULL, 0);
    if (tensor && aclInitTensor(tensor, viewDims, viewDimsNum, dataType, stride, offset, format,
                                storageDims, storageDimsNum, tensorData)) {
        aclDestroyTensor(tensor);
        return NULL;
    }
    return tensor;
}

#define DEFINE_GETTER(function, Type, word)                            \
    aclnnStatus function(const aclTensor* tensor, Type* value) {       \
        LOCKED;                                                        \
        int64_t* words;                                                \
        REQUIRE(value, ACLNN_ERR_PARAM_NULLPTR, "the output is NULL"); \
        TRY(find(__func__, TENSOR, tensor, &words));                   \
        *value = (Type)words[word];                                    \
        return 0;                                                      \
    }

DEFINE_GETTER(aclGetViewOffset, int64_t, OFFSET)
DEFINE_GETTER(aclGetFormat, aclFormat, FORMAT)
DEFINE_GETTER(aclGetDataType, aclDataType, DTYPE)
DEFINE_GETTER(aclGetRawTensorAddr, void*, ADDRESS)

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr) {
    LOCKED;
    int64_t* words;
    TRY(find(__func__, TENSOR, tensor, &words));
    words[ADDRESS] = (int64_t)(uintptr_t)addr;
    return 0;
}

/* Memory that C++'s delete[] may release. Unless the program replaces new[], that is malloc's. */
static void* (*new_array)(size_t);

__attribute__((constructor)) static void find_new_array(void) {
    *(void**)&new_array = dlsym(RTLD_DEFAULT, "_Znam");
    if (!new_array) new_array = malloc;
}

ACL_API void* aclnnPyNewArray(size_t nbytes) { return new_array(nbytes); }

enum { VIEW_SHAPE, VIEW_STRIDES, STORAGE_SHAPE };

static int get_dims(const char* caller, const aclTensor* tensor, int which, int64_t** dims,
                    uint64_t* count) {
    LOCKED;
    int64_t* words;
    if (!dims || !count) return fail_in(caller, ACLNN_ERR_PARAM_NULLPTR, "an output is NULL");
    TRY(find(caller, TENSOR, tensor, &words));
    *count = (uint64_t)words[which == STORAGE_SHAPE ? STORAGE_RANK : RANK];
    *dims = new_array((*count + 1) * sizeof(int64_t));
    if (!*dims) return fail_in(caller, ACLNN_ERR_INNER, "the host is out of memory");
    memcpy(*dims, &words[DIMS + which * words[RANK]], *count * sizeof(int64_t));
    return 0;
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** dims, uint64_t* count) {
    return get_dims(__func__, tensor, VIEW_SHAPE, dims, count);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* count) {
    return get_dims(__func__, tensor, VIEW_STRIDES, strides, count);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** dims, uint64_t* count) {
    return get_dims(__func__, tensor, STORAGE_SHAPE, dims, count);
}

/* Copies a descriptor's words if they fit. Returns their size in bytes, or -1 for a dead handle. */
ACL_API int64_t aclnnPyReadDescriptor(int kind, const void* handle, void* words, int64_t capacity) {
    LOCKED;
    const Descriptor* descriptor = kind <= SCALAR_LIST ? find_object((Kind)kind, handle) : NULL;
    if (!descriptor) return -1;
    if (descriptor->size <= capacity) memcpy(words, descriptor->words, (size_t)descriptor->size);
    return descriptor->size;
}
