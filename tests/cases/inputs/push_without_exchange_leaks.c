// Two pushes can read the same top, and nothing else shows it.
// expect: sc=leak tso=leak rc11=leak
// flags: --leaks --no-warmup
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
    struct node *node = malloc(sizeof *node); // BUG
    node->next = top;
    top = node;
    return arg;
}

int main(void)
{
    pthread_t t[2];
    pthread_create(&t[0], NULL, pusher, NULL);
    pthread_create(&t[1], NULL, pusher, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(t[i], NULL);
}
