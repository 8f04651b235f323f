/* Defines a function that hands its arguments to Python, whatever its signature.
 *
 * An operator can be registered long after the libraries were built, so its signature cannot be
 * compiled in. On Linux, x86-64 and aarch64 both pass integers and floating-point numbers in two
 * separate sets of registers, and those that do not fit on the stack, in order, 8 bytes each. So a
 * function that names eight of each sees every register, and its va_list is the rest of the stack.
 */
#pragma once
#include <stdarg.h>
#include <stdint.h>

#if defined(__linux__) && defined(__x86_64__) && defined(__LP64__)
#define INTEGER_REGISTERS 6
#elif defined(__linux__) && defined(__AARCH64EL__) && defined(__LP64__)
#define INTEGER_REGISTERS 8
#else
#error "The drop-in libraries need Linux on x86-64 or aarch64, as CANN does."
#endif
#define FLOAT_REGISTERS 8

#define EXPORT __attribute__((visibility("default")))

#define REGISTERS                                                                                 \
    uint64_t i0, uint64_t i1, uint64_t i2, uint64_t i3, uint64_t i4, uint64_t i5, uint64_t i6,    \
        uint64_t i7, double f0, double f1, double f2, double f3, double f4, double f5, double f6, \
        double f7

EXPORT int aclnnPyForward(REGISTERS, const char* function, va_list* stack);
EXPORT int aclnnPyLaunch(uint64_t workspace, uint64_t size, uint64_t executor, uint64_t stream,
                         const char* function);
EXPORT int aclnnPyRefuse(const char* function, const char* reason, int status);

#define FORWARD(name)                                                                           \
    EXPORT int name(REGISTERS, ...) {                                                           \
        va_list stack;                                                                          \
        va_start(stack, f7);                                                                    \
        int status = aclnnPyForward(i0, i1, i2, i3, i4, i5, i6, i7, f0, f1, f2, f3, f4, f5, f6, \
                                    f7, #name, &stack);                                         \
        va_end(stack);                                                                          \
        return status;                                                                          \
    }

#define OPERATOR(name)                                                                       \
    FORWARD(name##GetWorkspaceSize)                                                          \
    EXPORT int name(uint64_t workspace, uint64_t size, uint64_t executor, uint64_t stream) { \
        return aclnnPyLaunch(workspace, size, executor, stream, #name);                      \
    }

/* A function that we do not have. `failure` is its status, or 0 if it returns a pointer. */
#define REFUSE(name, reason, failure) \
    EXPORT intptr_t name(void) { return aclnnPyRefuse(#name, reason, failure); }
