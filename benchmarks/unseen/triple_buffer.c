/* A triple buffer: a producer and a consumer swap frames, and neither waits.
 * N is the number of frames that are made, and of looks at the latest. Asserts that
 * each frame is whole and no older than the one before.
 * -DBUG takes a frame with a load and a store instead of an exchange.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#ifndef N
#define N 3
#endif

enum { INDEX = 3, FRESH = 4 };

static struct {
    int number, check;
} frames[3];
static atomic_int middle = 1;

static void *producer(void *unused)
{
    int back = 2;

    for (int number = 1; number <= N; number++) {
        frames[back].number = number;
        frames[back].check = -number;
        back = atomic_exchange(&middle, back | FRESH) & INDEX;
    }
    return unused;
}

int main(void)
{
    pthread_t t;
    int front = 0, latest = 0;

    pthread_create(&t, NULL, producer, NULL);
    for (int look = 0; look < N; look++) {
        int seen = atomic_load(&middle);

        if (seen & FRESH) {
#ifdef BUG
            atomic_store(&middle, front);
            front = seen & INDEX;
#else
            front = atomic_exchange(&middle, front) & INDEX;
#endif
        }
        assert(frames[front].check == -frames[front].number && frames[front].number >= latest);
        latest = frames[front].number;
    }
    pthread_join(t, NULL);
    return 0;
}
