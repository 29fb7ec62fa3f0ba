// A thread polls three slots in turn.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int slots[3];

static void* receive(void* unused) {
    int next = 0;
    while (!slots[next]) {
        next = (next + 1) % 3;
    }
    assert(next == 2);
    return unused;
}

static void* send(void* unused) {
    slots[2] = 1;
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, receive, NULL);
    pthread_create(&threads[1], NULL, send, NULL);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
}
