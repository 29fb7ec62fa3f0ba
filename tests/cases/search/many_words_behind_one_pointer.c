// expect: sc=verified
// The schedule decides which block each thread fills, and a state holds only the pointer to that.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

enum { WORDS = 300 };

static long blocks[2][WORDS];
static atomic_int next_block;

static void *fill(void *arg)
{
    long *block = blocks[atomic_fetch_add_explicit(&next_block, 1, memory_order_relaxed)];
    for (int i = 0; i < WORDS; i++)
        block[i] = i;
    return arg;
}

int main(void)
{
    pthread_t first, second;
    pthread_create(&first, NULL, fill, NULL);
    pthread_create(&second, NULL, fill, NULL);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
    assert(blocks[0][WORDS - 1] + blocks[1][1] == WORDS);
    return 0;
}
