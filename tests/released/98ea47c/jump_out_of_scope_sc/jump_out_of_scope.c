// A jump ends the lifetime of a local that another thread still reads.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

static int *_Atomic shared;
static atomic_int seen;

static void *owner(void *arg)
{
    for (int round = 0;; round++) {
        switch (round) {
        case 0: {
            int first = 1;
            shared = &first;
            while (!seen) {}
            if (first)
                goto done;
        }
        default:
            break;
        }
    }
done:
    return arg;
}

int main(void)
{
    pthread_t t;
    pthread_create(&t, NULL, owner, NULL);
    int *p;
    while (!(p = shared)) {}
    assert(*p == 1);
    seen = 1;
    assert(*p == 1);
    pthread_join(t, NULL);
}
