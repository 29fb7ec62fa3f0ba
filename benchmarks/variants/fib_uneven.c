/* Fibonacci race from other seeds, with uneven threads.
 * N (at most 43) is the number of additions to x; y gets one more. Each thread asserts
 * that its sums stay within the limit, which strict alternation reaches.
 * -DBUG leaves the extra addition out of the limit.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

#ifndef N
#define N 3
#endif

#ifdef BUG
#define ADDITIONS (2 * N)
#else
#define ADDITIONS (2 * N + 1)
#endif

static pthread_mutex_t lock;
static unsigned long long x = 5, y = 2, limit;

static void accumulate(unsigned long long *to, const unsigned long long *from, int times)
{
    for (int i = 0; i < times; i++) {
        pthread_mutex_lock(&lock);
        unsigned long long sum = *to + *from;
        *to = sum;
        pthread_mutex_unlock(&lock);
        assert(sum <= limit);
    }
}

static void *add_to_x(void *arg)
{
    accumulate(&x, &y, N);
    return arg;
}

static void *add_to_y(void *arg)
{
    accumulate(&y, &x, N + 1);
    return arg;
}

int main(void)
{
    pthread_t a, b;
    unsigned long long previous = y;

    limit = x;
    for (int i = 0; i < ADDITIONS; i++) {
        unsigned long long sum = previous + limit;

        previous = limit;
        limit = sum;
    }
    pthread_mutex_init(&lock, NULL);
    pthread_create(&a, NULL, add_to_x, NULL);
    pthread_create(&b, NULL, add_to_y, NULL);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    return 0;
}
