/* Capturing a stream's work as a graph, and replaying it. acl_rt.h includes this. */
#pragma once
#include "acl/acl_base.h"

/* How aclrtValueWait compares the 64 bits that it finds with its value. */
#define ACL_STREAM_WAIT_VALUE_GEQ 0x0U
#define ACL_STREAM_WAIT_VALUE_EQ 0x1U
#define ACL_STREAM_WAIT_VALUE_AND 0x2U
#define ACL_STREAM_WAIT_VALUE_NOR 0x3U

typedef void* aclmdlRI;
typedef void* aclrtTaskGrp;

/* Which threads may not copy or fill synchronously during a capture: all, its own, or none. */
typedef enum {
    ACL_MODEL_RI_CAPTURE_MODE_GLOBAL = 0,
    ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL = 1,
    ACL_MODEL_RI_CAPTURE_MODE_RELAXED = 2,
} aclmdlRICaptureMode;

typedef enum {
    ACL_MODEL_RI_CAPTURE_STATUS_NONE = 0,
    ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE = 1,
    ACL_MODEL_RI_CAPTURE_STATUS_INVALIDATED = 2,
} aclmdlRICaptureStatus;

/* Between these, work is kept and not run. Other streams join through events, and must rejoin. */
ACL_API aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode);
ACL_API aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI);
ACL_API aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status,
                                        aclmdlRI* modelRI);
ACL_API aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode);

/* A replay uses the addresses that were captured. */
ACL_API aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream);
ACL_API aclError aclmdlRIGetId(aclmdlRI modelRI, uint32_t* modelRIId);
ACL_API aclError aclmdlRIDestroy(aclmdlRI modelRI);

/* A group marks operators in a capture. An update launches them again, with other arguments. */
ACL_API aclError aclmdlRICaptureTaskGrpBegin(aclrtStream stream);
ACL_API aclError aclmdlRICaptureTaskGrpEnd(aclrtStream stream, aclrtTaskGrp* handle);
ACL_API aclError aclmdlRICaptureTaskUpdateBegin(aclrtStream stream, aclrtTaskGrp handle);
ACL_API aclError aclmdlRICaptureTaskUpdateEnd(aclrtStream stream);

/* Unlike events, these order a graph against work outside it. */
ACL_API aclError aclrtValueWrite(void* devAddr, uint64_t value, uint32_t flag, aclrtStream stream);
ACL_API aclError aclrtValueWait(void* devAddr, uint64_t value, uint32_t flag, aclrtStream stream);
