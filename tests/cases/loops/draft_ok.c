// Each attempt to push overwrites the link that the last one wrote, so the loop needs no bound.
// expect: sc=verified tso=verified rc11=verified
// flags: --unroll 2
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static struct node {
    struct node* next;
} nodes[2][3];
static struct node* _Atomic top;

static void* push_all(void* arg) {
    for (struct node *node = arg, *end = node + 3; node != end; node++) {
        struct node* old = atomic_load(&top);
        do {
            node->next = old;
        } while (!atomic_compare_exchange_weak(&top, &old, node));
    }
    return 0;
}

int main(void) {
    pthread_t other;
    pthread_create(&other, 0, push_all, nodes[0]);
    push_all(nodes[1]);
    pthread_join(other, 0);
    assert(top->next->next->next->next->next->next == 0);
}
