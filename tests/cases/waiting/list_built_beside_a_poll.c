// A loop that has walked over memory to its end is no wait, though a loop beside it is cyclic.
// expect: sc=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int is_ready;
static atomic_int count = 40;
static struct block {
    struct block* next;
} blocks[64];

static void* build(void* unused) {
    const int length = count;
    for (struct block* block = blocks; block < blocks + length; block = block->next)
        block->next = block + 1;
    pthread_mutex_lock(&lock);
    is_ready = 1;
    pthread_mutex_unlock(&lock);
    return unused;
}

int main(void) {
    pthread_t builder;
    pthread_create(&builder, NULL, build, NULL);
    count = 48;
    for (int seen = 0, tries = 0; !seen; tries ^= 1) {
        pthread_mutex_lock(&lock);
        seen = is_ready + tries > 1;
        pthread_mutex_unlock(&lock);
    }
    assert(blocks[39].next == &blocks[40]);
    pthread_join(builder, NULL);
}
