// expect: sc=assertion tso=assertion rc11=assertion
// The workers differ only in their nodes, but main objects to one of their six orders.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

enum { THREADS = 3 };

struct node {
    struct node *_Atomic before;
};

static struct node nodes[THREADS];
static struct node *_Atomic tail;

static void *worker(void *arg) {
    struct node *own = arg;
    atomic_store(&own->before, atomic_exchange(&tail, own));
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, worker, &nodes[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    int links = 0;
    for (int i = 0; i < THREADS; i++) {
        links += atomic_load(&nodes[i].before) == &nodes[(i + 2) % THREADS];
    }
    assert(!((links == 2) & (atomic_load(&tail) == &nodes[1])));  // BUG
}
