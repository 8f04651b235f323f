/* libascend_hal.so. STANDIN_DEVICES is the number of chips; the link-time dummy has none. */
#include "standin.h"

int halDeviceCount(void) {
#ifdef DUMMY
    return 0;
#else
    const char* count = getenv("STANDIN_DEVICES");
    return count ? atoi(count) : 2;
#endif
}
