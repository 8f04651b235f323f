/* The part of CANN's runtime that a program needs in order to call operators. */
#pragma once
#include "acl/acl_base.h"
#include "acl/acl_op.h"
#include "acl/acl_rt.h"

/* configPath may be NULL. ACL_ERROR_REPEAT_INITIALIZE means that someone else came first. */
ACL_API aclError aclInit(const char* configPath);
/* Shuts the runtime down for the whole process. */
ACL_API aclError aclFinalize(void);
/* Undoes one aclInit; the last one shuts the runtime down. Not in CANN 8.1. */
ACL_API aclError aclFinalizeReference(uint64_t* refCount);

/* This thread's error text, or NULL. Reading clears it, and the next call ends its life. */
ACL_API const char* aclGetRecentErrMsg(void);

/* The version of this interface, which is not the CANN release. */
ACL_API aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion,
                                 int32_t* patchVersion);
/* The release of an installed package, such as "runtime". Not in CANN 8.1.
 * versionStr has room for ACL_PKG_VERSION_MAX_SIZE bytes. */
ACL_API aclError aclsysGetVersionStr(char* pkgName, char* versionStr);
ACL_API aclError aclsysGetVersionNum(char* pkgName, int32_t* versionNum);
