// Each order of the pushes leaves another chain, and every chain reaches all blocks.
// expect: sc=verified tso=verified rc11=verified
// flags: --leaks
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
struct node {
    int value;
    struct node *next;
};
static struct node *_Atomic top;

static void *pusher(void *arg)
{
    struct node *node = malloc(sizeof *node);
    struct node *old = top;
    do
        node->next = old;
    while (!atomic_compare_exchange_weak(&top, &old, node));
    return arg;
}

int main(void)
{
    pthread_t t[3];
    pthread_create(&t[0], NULL, pusher, NULL);
    pthread_create(&t[1], NULL, pusher, NULL);
    pthread_create(&t[2], NULL, pusher, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(t[i], NULL);
}
