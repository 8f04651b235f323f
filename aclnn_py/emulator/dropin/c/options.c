/* What programs ask about the installation and the chip, and the options that they set. */
#include "core.h"

#define RELEASE "9.1.0"
#define RELEASE_NUMBER 90100000
#define UNSUPPORTED ACL_ERROR_RT_FEATURE_NOT_SUPPORT

/* Its presence tells the binding that these libraries are no chip's. */
ACL_API int aclnnPyEmulatorVersion(void) { return INTERFACE_VERSION; }

const char* aclrtGetSocName(void) { return settings()->problem[0] ? NULL : settings()->soc; }

aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion, int32_t* patchVersion) {
    NOT_NULL(majorVersion && minorVersion && patchVersion);
    *majorVersion = 1;
    *minorVersion = 17;
    *patchVersion = 0;
    return 0;
}

aclError aclsysGetVersionStr(char* pkgName, char* versionStr) {
    NOT_NULL(pkgName);
    NOT_NULL(versionStr);
    strcpy(versionStr, RELEASE);
    return 0;
}

aclError aclsysGetVersionNum(char* pkgName, int32_t* versionNum) {
    NOT_NULL(pkgName);
    NOT_NULL(versionNum);
    *versionNum = RELEASE_NUMBER;
    return 0;
}

aclError aclsysGetCANNVersion(aclCANNPackageName name, aclCANNPackageVersion* version) {
    NOT_NULL(version);
    /* Without a driver's version, torch_npu keeps to features that every driver has. */
    if ((unsigned)name >= ACL_PKG_NAME_DRIVER) return ACL_ERROR_INVALID_PARAM;
    *version = (aclCANNPackageVersion){RELEASE, "9", "1", "0", "0", ""};
    return 0;
}

/* The driver's, which torch_npu's profiler asks. With this answer, it keeps to the host's clock. */
ACL_API int halGetAPIVersion(int* version) {
    NOT_NULL(version);
    *version = 0;
    return 0;
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
    NOT_NULL(runMode);
    *runMode = ACL_HOST;
    return 0;
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
    NOT_NULL(value);
    TRY(check_device(__func__, deviceId));
    bool is_950 = settings()->is_950;
    int64_t cube_cores = is_950 ? 36 : 24;
    switch (attr) {
        case ACL_DEV_ATTR_AICPU_CORE_NUM:
            *value = 6;
            break;
        case ACL_DEV_ATTR_AICORE_CORE_NUM:
        case ACL_DEV_ATTR_CUBE_CORE_NUM:
            *value = cube_cores;
            break;
        case ACL_DEV_ATTR_VECTOR_CORE_NUM:
            *value = 2 * cube_cores;
            break;
        case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE:
            *value = (int64_t)settings()->memory;
            break;
        case ACL_DEV_ATTR_L2_CACHE_SIZE:
            *value = (is_950 ? 128 : 192) << 20;
            break;
        case ACL_DEV_ATTR_NPU_ARCH:
            *value = is_950 ? 3510 : 2201;
            break;
        default:
            return FAIL(UNSUPPORTED, "attribute %d is not emulated", (int)attr);
    }
    return 0;
}

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo info, int64_t* value) {
    static const aclrtDevAttr attributes[] = {
        ACL_DEV_ATTR_AICORE_CORE_NUM, ACL_DEV_ATTR_VECTOR_CORE_NUM, ACL_DEV_ATTR_L2_CACHE_SIZE};
    REQUIRE((unsigned)info < 3, ACL_ERROR_INVALID_PARAM, "capability %d is unknown", info);
    return aclrtGetDeviceInfo(deviceId, attributes[info], value);
}

aclError aclrtGetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t* value) {
    int64_t cores = 0;
    NOT_NULL(value);
    REQUIRE(type < 2, ACL_ERROR_INVALID_PARAM, "resource %u is unknown", type);
    TRY(aclGetDeviceCapability((uint32_t)deviceId, (aclDeviceInfo)type, &cores));
    *value = (uint32_t)cores;
    return 0;
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* value) {
    return aclrtGetDeviceResLimit(0, type, value);
}

aclError aclrtGetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t* value) {
    int32_t id;
    TRY(aclrtStreamGetId(stream, &id));
    return aclrtGetResInCurrentThread(type, value);
}

aclError aclrtDeviceGetUuid(int32_t deviceId, aclrtUuid* uuid) {
    NOT_NULL(uuid);
    TRY(check_device(__func__, deviceId));
    memcpy(uuid->bytes, "aclnn-emulator-", 15);
    uuid->bytes[15] = (char)deviceId;
    return 0;
}

/* Copies between devices always work, so there is nothing to enable. */
aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t flags) {
    (void)flags;
    return check_device(__func__, peerDeviceId);
}

aclError aclrtDeviceCanAccessPeer(int32_t* canAccess, int32_t deviceId, int32_t peerId) {
    NOT_NULL(canAccess);
    TRY(check_device(__func__, deviceId));
    TRY(check_device(__func__, peerId));
    *canAccess = deviceId != peerId;
    return 0;
}

aclError aclGetCannAttribute(aclCannAttr attribute, int32_t* value) {
    NOT_NULL(value);
    REQUIRE((unsigned)attribute <= ACL_CANN_ATTR_JIT_COMPILE, ACL_ERROR_INVALID_PARAM,
            "attribute %d is unknown", attribute);
    *value = attribute != ACL_CANN_ATTR_JIT_COMPILE;
    return 0;
}

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) {
    REQUIRE(mode == ACL_RT_OVERFLOW_MODE_INFNAN, UNSUPPORTED,
            "saturating arithmetic is not emulated");
    return 0;
}

/* These ask for determinism, which the emulator always has, or for debugging kernels. */
enum { SYSTEM_OPTIONS = 8 };
static int64_t system_options[SYSTEM_OPTIONS];

aclError aclrtSetSysParamOpt(aclSysParamOpt option, int64_t value) {
    LOCKED;
    REQUIRE((unsigned)option < SYSTEM_OPTIONS, ACL_ERROR_INVALID_PARAM,
            "option %u is unknown", option);
    system_options[option] = value;
    return 0;
}

aclError aclrtGetSysParamOpt(aclSysParamOpt option, int64_t* value) {
    LOCKED;
    NOT_NULL(value);
    REQUIRE((unsigned)option < SYSTEM_OPTIONS, ACL_ERROR_INVALID_PARAM,
            "option %u is unknown", option);
    *value = system_options[option];
    return 0;
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt option, int64_t value) {
    return aclrtSetSysParamOpt(option, value);
}

aclError aclrtCtxGetSysParamOpt(aclSysParamOpt option, int64_t* value) {
    return aclrtGetSysParamOpt(option, value);
}

/* Options of the graph compiler. They are only kept to be read back. */
enum { COMPILE_OPTIONS = 32, OPTION_SIZE = 4096 };
static char compile_options[COMPILE_OPTIONS][OPTION_SIZE];

static const char* compile_option(unsigned option) {
    const char* value = option < COMPILE_OPTIONS ? compile_options[option] : "";
    return option == ACL_OP_JIT_COMPILE && !value[0] ? "disable" : value;
}

aclError aclSetCompileopt(aclCompileOpt option, const char* value) {
    LOCKED;
    NOT_NULL(value);
    REQUIRE((unsigned)option < COMPILE_OPTIONS && strlen(value) < OPTION_SIZE,
            ACL_ERROR_INVALID_PARAM, "option %u is unknown, or its value is too long", option);
    strcpy(compile_options[option], value);
    return 0;
}

size_t aclGetCompileoptSize(aclCompileOpt option) {
    LOCKED;
    size_t length = strlen(compile_option(option));
    return length ? length + 1 : 0;
}

aclError aclGetCompileopt(aclCompileOpt option, char* value, size_t length) {
    LOCKED;
    NOT_NULL(value);
    REQUIRE(strlen(compile_option(option)) < length, ACL_ERROR_INVALID_PARAM, "value is too short");
    strcpy(value, compile_option(option));
    return 0;
}

/* Limits on how long queued work may wait or run. Nothing queues. */
aclError aclrtSetOpExecuteTimeOut(uint32_t seconds) {
    (void)seconds;
    return 0;
}

aclError aclrtSetOpWaitTimeout(uint32_t seconds) {
    return aclrtSetOpExecuteTimeOut(seconds);
}

/* There is no log file, so an application's messages show when CANN's would be printed. */
void aclAppLog(aclLogLevel level, const char* function, const char* file, uint32_t line,
               const char* format, ...) {
    const char* wanted = getenv("ASCEND_SLOG_PRINT_TO_STDOUT");
    if (!wanted || strcmp(wanted, "1")) return;
    va_list values;
    va_start(values, format);
    printf("[level %d] %s:%u %s: ", level, file, line, function);
    vprintf(format, values);
    putchar('\n');
    va_end(values);
}

/* Operators are loaded on first use, and hold nothing that outlives their executors. */
aclnnStatus aclnnInit(const char* configPath) {
    (void)configPath;
    return 0;
}

aclnnStatus aclnnFinalize(void) { return 0; }
