/* libnnopbase.so: descriptors and executors, counted so that a test can see leaks. */
#include "standin.h"

static _Atomic int64_t live;
static _Thread_local char* lastLaunch;
static _Thread_local int64_t* lentDims;

int64_t standinLiveObjects(void) { return live; }
const char* standinLastLaunch(void) { return lastLaunch; }

static void* create(size_t size) {
    live++;
    return calloc(1, size);
}

static int destroy(void* object) {
    if (object) live--;
    free(object);
    return 0;
}

static Dims dims(const int64_t* items, uint64_t size) {
    Dims result = {size};
    if (size) memcpy(result.items, items, size * sizeof(int64_t));
    return result;
}

aclTensor* aclCreateTensor(const int64_t* shape, uint64_t rank, int dtype, const int64_t* strides,
                           int64_t offset, int format, const int64_t* storage,
                           uint64_t storageRank, void* data) {
    aclTensor* tensor = create(sizeof(aclTensor));
    *tensor = (aclTensor){dims(shape, rank), dims(strides, strides ? rank : 0),
                          dims(storage, storageRank), offset, dtype, format, data};
    return tensor;
}

aclScalar* aclCreateScalar(void* value, int dtype) {
    static const size_t sizes[42] = {[0] = 4,  [1] = 2,  [3] = 4,  [6] = 2,   [7] = 2,  [8] = 4, [9] = 8,
                                     [10] = 8, [11] = 8, [16] = 8, [17] = 16, [27] = 2, [33] = 4};
    aclScalar* scalar = create(sizeof(aclScalar));
    scalar->dtype = dtype;
    memcpy(scalar->bytes, value, sizes[dtype] ? sizes[dtype] : 1);
    return scalar;
}

#define CREATE_SEQUENCE(Kind)                                                  \
    acl##Kind* aclCreate##Kind(const void* items, uint64_t size) {             \
        size_t bytes = size * sizeof(((acl##Kind*)0)->items[0]);               \
        acl##Kind* sequence = create(sizeof(acl##Kind) + bytes);               \
        sequence->size = size;                                                 \
        if (size) memcpy(sequence->items, items, bytes);                       \
        return sequence;                                                       \
    }
CREATE_SEQUENCE(IntArray)
CREATE_SEQUENCE(FloatArray)
CREATE_SEQUENCE(BoolArray)
CREATE_SEQUENCE(TensorList)
CREATE_SEQUENCE(ScalarList)

int aclDestroyTensor(aclTensor* tensor) { return destroy(tensor); }
int aclDestroyScalar(aclScalar* scalar) { return destroy(scalar); }
int aclDestroyIntArray(aclIntArray* array) { return destroy(array); }
int aclDestroyFloatArray(aclFloatArray* array) { return destroy(array); }
int aclDestroyBoolArray(aclBoolArray* array) { return destroy(array); }

int aclDestroyTensorList(aclTensorList* list) {
    for (uint64_t i = 0; list && i < list->size; i++) destroy(list->items[i]);
    return destroy(list);
}

int aclDestroyScalarList(aclScalarList* list) {
    for (uint64_t i = 0; list && i < list->size; i++) destroy(list->items[i]);
    return destroy(list);
}

/* CANN hands this array out from new[], so it counts as live until delete[] takes it back. */
int aclGetViewShape(const aclTensor* tensor, int64_t** shape, uint64_t* rank) {
    *shape = lentDims = create(sizeof(tensor->shape.items));
    memcpy(*shape, tensor->shape.items, sizeof(tensor->shape.items));
    *rank = tensor->shape.size;
    return 0;
}

void _ZdaPv(void* array) {
    if (array && array == lentDims) {
        lentDims = NULL;
        live--;
    }
    free(array);
}

/* While this is set, CANN looks a call up under torch_npu's key, and may run another's kernels. */
static _Thread_local int usesTorchKey;

void InitPTACacheThreadLocal(void) { usesTorchKey = 1; }

void UnInitPTACacheThreadLocal(void) { usesTorchKey = 0; }

int standinPlan(uint64_t* workspaceSize, aclOpExecutor** executor) {
    if (usesTorchKey) return standinFail(561000, "planned under torch_npu's cache key");
    int32_t device;
    int status = aclrtGetDevice(&device);
    if (status) return status;
    *workspaceSize = 0;
    *executor = create(sizeof(aclOpExecutor));
    return 0;
}

int aclDestroyAclOpExecutor(aclOpExecutor* executor) {
    free(executor->echo);
    return destroy(executor);
}

int standinLaunch(aclOpExecutor* executor) {
    if (executor->kernel) executor->kernel(executor);
    if (executor->echo) {
        free(lastLaunch);
        lastLaunch = strdup(executor->echo);
    }
    return executor->repeatable ? 0 : aclDestroyAclOpExecutor(executor);
}

int aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
    int fault = standinFault(__func__);
    executor->repeatable = !fault;
    return fault;
}

int aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* address) {
    tensor->data = address;
    return 0;
}
