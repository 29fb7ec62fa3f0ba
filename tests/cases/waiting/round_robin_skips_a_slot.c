// A thread polls every other one of four slots, so it cycles past the mail.
// expect: sc=livelock tso=livelock rc11=livelock
#include <pthread.h>
#include <stdatomic.h>

static atomic_int slots[4];

static void* receive(void* unused) {
    for (int next = 0; !slots[next]; next = (next + 2) % 4) {
    }
    return unused;
}

static void* send(void* unused) {
    slots[3] = 1;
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
