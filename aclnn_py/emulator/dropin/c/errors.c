/* Each thread's error text. */
#include "core.h"

static _Thread_local char unread[MESSAGE_SIZE];
static _Thread_local char handed_out[MESSAGE_SIZE];

void aclnnPySetError(const char* text) { snprintf(unread, sizeof unread, "%s", text); }

int fail_in(const char* function, int status, const char* format, ...) {
    int used = function[0] ? snprintf(unread, sizeof unread, "%.256s: ", function) : 0;
    va_list values;
    va_start(values, format);
    vsnprintf(unread + used, sizeof unread - (size_t)used, format, values);
    va_end(values);
    return status;
}

const char* peek_error(void) { return unread; }

const char* aclGetRecentErrMsg(void) {
    if (!unread[0]) return NULL;
    strcpy(handed_out, unread);
    unread[0] = '\0';
    return handed_out;
}

/* The body of every generated stub. */
ACL_API int aclnnPyRefuse(const char* function, const char* reason, int status) {
    return fail_in(function, status, "%s", reason);
}
