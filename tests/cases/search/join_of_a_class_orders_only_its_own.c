// expect: sc=data-race
// Joining two like threads orders their reads before main's write, but not that of a third. Only
// the flag does that, and only if it is set in time.
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

static atomic_int has_read;
static sem_t ready;
static int message, data;

static void *receive(void *arg)
{
    sem_wait(&ready);
    return message ? arg : NULL;
}

static void *send_and_read(void *arg)
{
    message = 1;
    sem_post(&ready);
    sem_post(&ready);
    volatile int seen = data;
    atomic_store_explicit(&has_read, 1, memory_order_release);
    return arg;
}

int main(void)
{
    pthread_t first, second, third;
    sem_init(&ready, 0, 0);
    pthread_create(&third, NULL, send_and_read, NULL);
    pthread_create(&first, NULL, receive, NULL);
    pthread_create(&second, NULL, receive, NULL);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
    (void)atomic_load_explicit(&has_read, memory_order_acquire);
    data = 1;
    pthread_join(third, NULL);
    return 0;
}
