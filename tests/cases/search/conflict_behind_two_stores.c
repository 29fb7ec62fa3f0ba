// The reader gets to the cell only after two other threads have stored.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int first, second, cell;

static void *fill(void *arg)
{
    cell = 1;
    return arg;
}

static void *open_first(void *arg)
{
    first = 1;
    return arg;
}

static void *open_second(void *arg)
{
    if (first)
        second = 1;
    return arg;
}

static void *read_cell(void *arg)
{
    if (second)
        assert(cell == 1);
    return arg;
}

int main(void)
{
    pthread_t threads[4];
    pthread_create(&threads[0], NULL, fill, NULL);
    pthread_create(&threads[1], NULL, open_first, NULL);
    pthread_create(&threads[2], NULL, open_second, NULL);
    pthread_create(&threads[3], NULL, read_cell, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
}
