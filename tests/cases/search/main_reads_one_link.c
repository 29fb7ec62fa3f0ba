// The threads differ only in their nodes, but main follows a link only if the last node is on top.
// So what it reads after one order of the pushes says nothing about the others.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static struct node {
    struct node* next;
} nodes[3];
static struct node* _Atomic top;

static void* push(void* arg) {
    struct node* node = arg;
    node->next = atomic_exchange(&top, node);
    return 0;
}

int main(void) {
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], 0, push, &nodes[i]);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], 0);
    struct node* last = top;
    if (last == &nodes[2])
        assert((nodes[2].next != &nodes[0]) | (nodes[0].next != &nodes[1]) | !!nodes[1].next);  // BUG
}
