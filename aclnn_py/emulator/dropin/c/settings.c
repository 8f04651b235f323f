/* The emulated machine, from the environment. The launcher has usually put each value in its
 * plainest form, but a program may set one for its child. */
#include "core.h"

#include <ctype.h>
#include <pthread.h>
#include <strings.h>

#define SOC_910B "Ascend910B2"
#define SOC_950 "Ascend950PR_9599"

static Settings chosen = {.soc = SOC_910B, .devices = 1, .memory = (size_t)8 << 30};
static pthread_once_t read_once = PTHREAD_ONCE_INIT;

static bool is_model_of(const char* text, const char* family) {
    return !strncmp(text, family, strlen(family)) && text[strlen(family)];
}

static bool read_soc(const char* text) {
    static const char* const families[] = {"910B", "Ascend910B", "DAV_2201",
                                           "950",  "Ascend950",  "DAV_3510"};
    for (int at = 0; at < 6; at++) {
        if (!strcasecmp(text, families[at])) text = at < 3 ? SOC_910B : SOC_950;
    }
    chosen.is_950 = is_model_of(text, "Ascend950") || is_model_of(text, "Ascend910_95");
    snprintf(chosen.soc, sizeof chosen.soc, "%s", text);
    return chosen.is_950 || is_model_of(text, "Ascend910B") || is_model_of(text, "Ascend910_93");
}

static bool read_devices(const char* text) {
    char* rest;
    long count = strtol(text, &rest, 10);
    chosen.devices = (int)count;
    return !*rest && count >= 1 && count <= MAX_DEVICES;
}

static bool read_memory(const char* text) {
    static const char units[] = "kmgt";
    char* rest;
    double size = strtod(text, &rest);
    rest += strspn(rest, " ");
    const char* unit = *rest ? strchr(units, tolower((unsigned char)*rest)) : NULL;
    if (unit) {
        size *= (double)((uint64_t)1024 << 10 * (unit - units));
        rest += tolower((unsigned char)rest[1]) == 'i' ? 2 : 1;
    }
    if (!(size >= 1 && size < 0x1p48) || (*rest && strcasecmp(rest, "b"))) return false;
    chosen.memory = (size_t)size;
    return true;
}

static void read_variable(const char* name, bool (*read)(const char*), const char* rule) {
    const char* text = getenv(name);
    if (text && text[0] && !read(text)) {
        snprintf(chosen.problem, sizeof chosen.problem, "%s is '%.64s'; it must be %s", name, text,
                 rule);
    }
}

/* As in CANN, the list ends at the first entry that is not a later device's number. */
static int count_visible(const char* text) {
    int count = 0;
    for (long previous = -1; isdigit((unsigned char)*text); text++) {
        char* rest;
        long device = strtol(text, &rest, 10);
        if (device <= previous || device >= chosen.devices) break;
        previous = device;
        count++;
        if (*(text = rest) != ',') break;
    }
    return count;
}

static void read_settings(void) {
    read_variable("ACLNN_PY_SOC", read_soc, "910B, 950 or a full name such as " SOC_910B);
    read_variable("ACLNN_PY_DEVICES", read_devices, "from 1 to 64");
    read_variable("ACLNN_PY_MEMORY", read_memory, "a size such as 512MiB or 4GiB");
    const char* journal = getenv("ACLNN_PY_JOURNAL");
    snprintf(chosen.journal, sizeof chosen.journal, "%s", journal ? journal : "");
    chosen.preflight = chosen.journal[0] && getenv("ACLNN_PY_PREFLIGHT");
    const char* visible = getenv("ASCEND_RT_VISIBLE_DEVICES");
    chosen.installed = chosen.devices;
    if (visible) chosen.devices = count_visible(visible);
}

/* torch_npu waits for its queue's thread while holding the GIL, which operators need. The launcher
 * turns the queue off, but training scripts often turn it on again. */
__attribute__((constructor)) void turn_task_queue_off(void) {
    const char* level = getenv("TASK_QUEUE_ENABLE");
    if (!level || strcmp(level, "0")) setenv("TASK_QUEUE_ENABLE", "0", 1);
}

const Settings* settings(void) {
    pthread_once(&read_once, read_settings);
    return &chosen;
}
