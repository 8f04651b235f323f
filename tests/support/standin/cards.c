/* Device memory, and what may be wrong with one card of a server.
 *
 * STANDIN_MEMORY  the bytes that each card has free, and the most that one allocation may have
 * STANDIN_STUCK   CARD:OFFSET:BIT, which is always 1 in that byte of each allocation
 * STANDIN_ALIAS   CARD:OFFSET:OTHER, two places of each allocation that share 64 KiB
 * STANDIN_SLOW    CARD:MICROSECONDS, which each launch and copy takes longer
 * STANDIN_LINK    FROM:TO, between which every second copy loses a bit; -1 is the host
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "standin.h"

enum { HOST = -1, ALIAS_BYTES = 1 << 16, NO_MEMORY = 207001 };

typedef struct Block { char* start; size_t size; int card; struct Block* next; } Block;

static Block* blocks;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Whether the variable's first number is this one. The others go to `rest`. */
static bool names(const char* variable, long card, long rest[2]) {
    const char* text = getenv(variable);
    long first;
    return text && sscanf(text, "%li:%li:%li", &first, rest, rest + 1) >= 1 && first == card;
}

static Block blockAt(const char* address) {
    pthread_mutex_lock(&lock);
    Block* block = blocks;
    while (block && (address < block->start || address >= block->start + block->size)) {
        block = block->next;
    }
    Block found = block ? *block : (Block){.card = HOST};
    pthread_mutex_unlock(&lock);
    return found;
}

static void memoryLimits(long limits[2]) {
    limits[0] = limits[1] = 60L << 30;
    const char* text = getenv("STANDIN_MEMORY");
    if (text) sscanf(text, "%li:%li", limits, limits + 1);
}

size_t cardFreeBytes(void) {
    long limits[2];
    memoryLimits(limits);
    return limits[0];
}

/* Memory that no setting concerns is plain and quick, since launches are timed on it too. */
static bool isWatched(void) {
    return getenv("STANDIN_STUCK") || getenv("STANDIN_ALIAS") || getenv("STANDIN_LINK");
}

int cardAllocate(int card, void** address, size_t size) {
    long limits[2], places[2];
    memoryLimits(limits);
    if (size > (size_t)limits[1]) return NO_MEMORY;
    if (!isWatched()) return posix_memalign(address, 64, size) ? NO_MEMORY : 0;
    char* start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return NO_MEMORY;
    if (names("STANDIN_ALIAS", card, places) && places[1] + ALIAS_BYTES <= (long)size) {
        int cells = memfd_create("cells", 0);
        if (ftruncate(cells, ALIAS_BYTES)) abort();
        for (int i = 0; i < 2; i++) {
            mmap(start + places[i], ALIAS_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                 cells, 0);
        }
        close(cells);
    }
    Block* block = malloc(sizeof(Block));
    pthread_mutex_lock(&lock);
    *block = (Block){start, size, card, blocks};
    blocks = block;
    pthread_mutex_unlock(&lock);
    *address = start;
    return 0;
}

void cardFree(void* address) {
    pthread_mutex_lock(&lock);
    Block** link = &blocks;
    while (*link && (*link)->start != address) link = &(*link)->next;
    Block* block = *link;
    if (block) {
        *link = block->next;
        munmap(address, block->size);
    }
    free(block ? (void*)block : address);
    pthread_mutex_unlock(&lock);
}

void cardWorks(int card) {
    long delay[2];
    if (names("STANDIN_SLOW", card, delay)) usleep(delay[0]);
}

void cardCopied(char* to, const char* from, size_t count) {
    static unsigned copies;
    Block target = blockAt(to);
    long rest[2];
    bool isBadLink = from && names("STANDIN_LINK", blockAt(from).card, rest);
    if (isBadLink && rest[0] == target.card && count && copies++ % 2) to[count / 3] ^= 0x10;
    if (names("STANDIN_STUCK", target.card, rest) && rest[0] < (long)target.size) {
        target.start[rest[0]] |= 1 << rest[1];
    }
}
