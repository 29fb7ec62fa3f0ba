// Blocks that only point to each other are lost, and so is one that only a freed block points to.
// expect: sc=leak
// flags: --leaks
#include <stdatomic.h>
#include <stdlib.h>
struct node {
    int value;
    struct node *next;
};
static struct node *_Atomic top;

int main(void)
{
    struct node *ring = malloc(sizeof *ring); // BUG
    ring->next = malloc(sizeof *ring);
    ring->next->next = ring;
    top = malloc(sizeof *ring);
    top->next = ring;
    free(top);
}
