/* Descriptors, which carry an operator's arguments, and the reuse of executors. */
#pragma once
#include "acl/acl_base.h"

typedef int32_t aclnnStatus;
#ifdef __cplusplus
static const aclnnStatus OK = 0;
#endif

typedef struct aclOpExecutor aclOpExecutor;
typedef struct aclTensor aclTensor;
typedef struct aclScalar aclScalar;
typedef struct aclIntArray aclIntArray;
typedef struct aclFloatArray aclFloatArray;
typedef struct aclBoolArray aclBoolArray;
typedef struct aclTensorList aclTensorList;
typedef struct aclScalarList aclScalarList;

/* Strides and offset count elements, and NULL strides mean row-major. tensorData is the base of
 * the storage, and is borrowed. The view is not checked here. */
ACL_API aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum,
                                   aclDataType dataType, const int64_t* stride, int64_t offset,
                                   aclFormat format, const int64_t* storageDims,
                                   uint64_t storageDimsNum, void* tensorData);
/* Makes an existing descriptor describe another tensor. */
ACL_API aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum,
                                  aclDataType dataType, const int64_t* stride, int64_t offset,
                                  aclFormat format, const int64_t* storageDims,
                                  uint64_t storageDimsNum, void* tensorDataAddr);

/* These copy their values from host memory. */
ACL_API aclScalar* aclCreateScalar(void* value, aclDataType dataType);
ACL_API aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size);
ACL_API aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size);
ACL_API aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size);

/* A list owns its members: destroying it destroys them. */
ACL_API aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size);
ACL_API aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size);

/* Each accepts NULL. A descriptor must live until phase two has returned. */
ACL_API aclnnStatus aclDestroyTensor(const aclTensor* tensor);
ACL_API aclnnStatus aclDestroyScalar(const aclScalar* scalar);
ACL_API aclnnStatus aclDestroyIntArray(const aclIntArray* array);
ACL_API aclnnStatus aclDestroyFloatArray(const aclFloatArray* array);
ACL_API aclnnStatus aclDestroyBoolArray(const aclBoolArray* array);
ACL_API aclnnStatus aclDestroyTensorList(const aclTensorList* array);
ACL_API aclnnStatus aclDestroyScalarList(const aclScalarList* array);

/* The caller releases the array that these three return, with C++'s delete[]. */
ACL_API aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims,
                                    uint64_t* viewDimsNum);
ACL_API aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims,
                                       uint64_t* storageDimsNum);
ACL_API aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue,
                                      uint64_t* stridesNum);

ACL_API aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset);
ACL_API aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format);
ACL_API aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType);
ACL_API aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size);
ACL_API aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size);
ACL_API aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size);
ACL_API aclnnStatus aclGetTensorListSize(const aclTensorList* tensorList, uint64_t* size);
ACL_API aclnnStatus aclGetScalarListSize(const aclScalarList* scalarList, uint64_t* size);
ACL_API aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr);
ACL_API aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr);

/* Call straight after phase one. On success phase two no longer frees the executor. After a
 * refusal the executor is still good for one run. */
ACL_API aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor);
ACL_API aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor);

/* Give a tensor of a repeatable executor a new storage base. The index counts tensors only:
 * inputs and then outputs, or within one side for the Input and Output forms. */
ACL_API aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                     void* addr);
ACL_API aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                          void* addr);
ACL_API aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                           void* addr);
/* The same for member relativeIndex of the list that is parameter irIndex. */
ACL_API aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t irIndex,
                                            size_t relativeIndex, aclTensorList* tensors,
                                            void* addr);
ACL_API aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor* executor, size_t irIndex,
                                                 size_t relativeIndex, aclTensorList* tensors,
                                                 void* addr);
ACL_API aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor* executor, size_t irIndex,
                                                  size_t relativeIndex, aclTensorList* tensors,
                                                  void* addr);
