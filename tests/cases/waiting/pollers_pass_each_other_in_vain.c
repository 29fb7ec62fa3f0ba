// Two pollers keep getting their lock, but the mail never comes.
// expect: sc=livelock tso=livelock rc11=livelock
#include <pthread.h>
#include <stdatomic.h>

static atomic_int lock;
static int mail;

static void* receive(void* unused) {
    for (int seen = 0; !seen;) {
        while (atomic_exchange(&lock, 1)) {
        }
        seen = mail;
        atomic_store_explicit(&lock, 0, memory_order_release);
    }
    return unused;
}

static void* send(void* unused) {
    while (atomic_exchange(&lock, 1)) {
        }
    mail = 0;
    atomic_store_explicit(&lock, 0, memory_order_release);
    return unused;
}

int main(void) {
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, receive, NULL);
    pthread_create(&threads[1], NULL, receive, NULL);
    pthread_create(&threads[2], NULL, send, NULL);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
    }
}
