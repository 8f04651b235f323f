/* What every operator header needs.
 *
 * An operator is two functions. Phase one, <name>GetWorkspaceSize, checks the arguments and returns
 * a workspace size and an executor. Phase two, <name>, queues the work and frees the executor.
 */
#pragma once
#include "aclnn/acl_meta.h"

/* Marks an operator's function: exported, with C linkage. */
#ifndef ACLNN_API
#define ACLNN_API ACL_API
#endif

#define ACLNN_SUCCESS 0
#define ACLNN_ERR_PARAM_NULLPTR 161001
#define ACLNN_ERR_PARAM_INVALID 161002
#define ACLNN_ERR_RUNTIME_ERROR 361001
#define ACLNN_ERR_INNER 561000
#define ACLNN_ERR_INNER_INFERSHAPE_ERROR 561001
#define ACLNN_ERR_INNER_TILING_ERROR 561002
#define ACLNN_ERR_INNER_FIND_KERNEL_ERROR 561003
#define ACLNN_ERR_INNER_CREATE_EXECUTOR 561101
#define ACLNN_ERR_INNER_NOT_TRANS_EXECUTOR 561102
#define ACLNN_ERR_INNER_NULLPTR 561103
#define ACLNN_ERR_INNER_OPP_PATH_NOT_FOUND 561107
#define ACLNN_ERR_INNER_LOAD_JSON_FAILED 561108
#define ACLNN_ERR_INNER_JSON_VALUE_NOT_FOUND 561109
#define ACLNN_ERR_INNER_JSON_FORMAT_INVALID 561110
#define ACLNN_ERR_INNER_JSON_DTYPE_INVALID 561111
#define ACLNN_ERR_INNER_OPP_KERNEL_PKG_NOT_FOUND 561112

/* Neither is needed by a program that calls aclInit. */
ACL_API aclnnStatus aclnnInit(const char* configPath);
ACL_API aclnnStatus aclnnFinalize(void);
