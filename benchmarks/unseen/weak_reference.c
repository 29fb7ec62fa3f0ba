/* Strong and weak reference counts, as in a shared pointer.
 * N is the number of threads; each tries to upgrade a weak reference while the owner drops
 * the strong one. Asserts that the object is alive after an upgrade, and is destroyed once.
 * -DBUG upgrades with a test and an addition instead of a compare-and-swap.
 * -DSYMMETRIC starts the same threads without storing their handles in an array.
 */
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#ifndef N
#define N 3
#endif

struct control {
    atomic_int strong, weak;
    int is_alive;
};

static int destructions;

static void drop_weak(struct control *control)
{
    if (atomic_fetch_sub(&control->weak, 1) == 1)
        free(control);
}

static void drop_strong(struct control *control)
{
    if (atomic_fetch_sub(&control->strong, 1) == 1) {
        control->is_alive = 0;
        destructions++;
        drop_weak(control);
    }
}

static int upgrade(struct control *control)
{
    int count = atomic_load(&control->strong);

#ifdef BUG
    if (count != 0)
        atomic_fetch_add(&control->strong, 1);
#else
    while (count != 0 && !atomic_compare_exchange_strong(&control->strong, &count, count + 1))
        ;
#endif
    return count != 0;
}

static void *observer(void *arg)
{
    struct control *control = arg;

    if (upgrade(control)) {
        assert(control->is_alive);
        drop_strong(control);
    }
    drop_weak(control);
    return NULL;
}

#ifdef SYMMETRIC
static void run_observers(int n, struct control *control)
{
    pthread_t t;

    pthread_create(&t, NULL, observer, control);
    if (n > 1) {
        run_observers(n - 1, control);
    } else {
        drop_strong(control);
    }
    pthread_join(t, NULL);
}
#endif

int main(void)
{
    struct control *control = malloc(sizeof *control);

    atomic_init(&control->strong, 1);
    atomic_init(&control->weak, N + 1);
    control->is_alive = 1;
#ifdef SYMMETRIC
    run_observers(N, control);
#else
    pthread_t t[N];

    for (int i = 0; i < N; i++)
        pthread_create(&t[i], NULL, observer, control);
    drop_strong(control);
    for (int i = 0; i < N; i++)
        pthread_join(t[i], NULL);
#endif
    assert(destructions == 1);
    return 0;
}
