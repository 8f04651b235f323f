/* The descriptors of graph operators, which are an older way to run an operator than aclnn. */
#pragma once
#include "acl/acl_base.h"

typedef struct aclTensorDesc aclTensorDesc;
typedef struct aclDataBuffer aclDataBuffer;
typedef struct aclopAttr aclopAttr;

typedef enum {
    ACL_MEMTYPE_DEVICE = 0,
    ACL_MEMTYPE_HOST = 1,
    ACL_MEMTYPE_HOST_COMPILE_INDEPENDENT = 2,
} aclMemType;

ACL_API aclTensorDesc* aclCreateTensorDesc(aclDataType dataType, int numDims, const int64_t* dims,
                                           aclFormat format);
ACL_API void aclDestroyTensorDesc(const aclTensorDesc* desc);
ACL_API aclError aclSetTensorFormat(aclTensorDesc* desc, aclFormat format);
ACL_API aclError aclSetTensorShape(aclTensorDesc* desc, int numDims, const int64_t* dims);
ACL_API aclError aclSetTensorPlaceMent(aclTensorDesc* desc, aclMemType memType);
ACL_API void aclSetTensorDescName(aclTensorDesc* desc, const char* name);
ACL_API aclDataType aclGetTensorDescType(const aclTensorDesc* desc);
ACL_API aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc);
ACL_API size_t aclGetTensorDescNumDims(const aclTensorDesc* desc);
ACL_API aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t index, int64_t* dimSize);

/* A buffer borrows its memory. */
ACL_API aclDataBuffer* aclCreateDataBuffer(void* data, size_t size);
ACL_API aclError aclDestroyDataBuffer(const aclDataBuffer* dataBuffer);

ACL_API aclopAttr* aclopCreateAttr(void);
ACL_API void aclopDestroyAttr(const aclopAttr* attr);
ACL_API aclError aclopSetAttrBool(aclopAttr* attr, const char* attrName, uint8_t attrValue);
ACL_API aclError aclopSetAttrInt(aclopAttr* attr, const char* attrName, int64_t attrValue);
ACL_API aclError aclopSetAttrFloat(aclopAttr* attr, const char* attrName, float attrValue);
ACL_API aclError aclopSetAttrString(aclopAttr* attr, const char* attrName, const char* attrValue);
ACL_API aclError aclopSetAttrDataType(aclopAttr* attr, const char* attrName, aclDataType attrValue);
ACL_API aclError aclopSetAttrListBool(aclopAttr* attr, const char* attrName, int numValues,
                                      const uint8_t* values);
ACL_API aclError aclopSetAttrListInt(aclopAttr* attr, const char* attrName, int numValues,
                                     const int64_t* values);
ACL_API aclError aclopSetAttrListFloat(aclopAttr* attr, const char* attrName, int numValues,
                                       const float* values);
ACL_API aclError aclopSetAttrListDataType(aclopAttr* attr, const char* attrName, int numValues,
                                          const aclDataType* values);
