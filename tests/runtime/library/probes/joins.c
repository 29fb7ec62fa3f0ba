/* Only one thread at a time has anything to do. */
#include "probe.h"

#include <pthread.h>
#include <semaphore.h>

typedef const struct timespec* optional_deadline;

static sem_t may_end;

static void* wait_for_main(void* result) {
    sem_wait(&may_end);
    return result;
}

int main(void) {
    static const struct timespec past, invalid = {0, -1};
    pthread_t thread;
    void* result = NULL;
    sem_init(&may_end, 0, 0);
    SHOW(pthread_tryjoin_np(pthread_self(), NULL));
    SHOW(pthread_timedjoin_np(pthread_self(), NULL, &past));

    pthread_create(&thread, NULL, wait_for_main, (void*)1);
    SHOW(pthread_tryjoin_np(thread, &result));
    SHOW(pthread_timedjoin_np(thread, &result, &(struct timespec){-1, -1}));
    EACH_DEADLINE_CLOCK(clock) {
        SHOW(pthread_clockjoin_np(thread, &result, clock, &past));
    }
    SHOW(result);
    sem_post(&may_end);
    while (pthread_tryjoin_np(thread, &result) == EBUSY) {
    }
    SHOW(result);

    EACH(optional_deadline, deadline, NULL, &invalid) {
        pthread_create(&thread, NULL, wait_for_main, (char*)result + 1);
        sem_post(&may_end);
        SHOW(pthread_timedjoin_np(thread, &result, deadline));
        SHOW(result);
    }
    end_probe();
}
