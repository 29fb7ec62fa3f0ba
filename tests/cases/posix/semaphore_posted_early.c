// A post does not publish later writes.
// expect: sc=data-race|assertion tso=data-race|assertion rc11=data-race|assertion
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

static sem_t* done;
static int data;

static void* work(void* unused) {
    sem_post(done);
    data = 1;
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
