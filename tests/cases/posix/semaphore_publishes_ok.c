// A post publishes earlier writes, and the waiter may free the semaphore.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

static sem_t* done;
static int data;

static void* work(void* unused) {
    data = 1;
    sem_post(done);
    return unused;
}

int main(void) {
    done = malloc(sizeof *done);
    sem_init(done, 0, 0);
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, work, NULL);
    sem_wait(done);
    assert(data == 1);
    sem_destroy(done);
    free(done);
    pthread_join(threads[0], NULL);
}
