/* A box for one item, whose calls block. WAKE is how each wakes the others. */
#include <plait/linearizable.h>
#include <pthread.h>
#include <stdlib.h>

struct mailbox {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    long item;
};

static void *create(void) {
    struct mailbox *box = calloc(1, sizeof *box);
    pthread_mutex_init(&box->lock, NULL);
    pthread_cond_init(&box->changed, NULL);
    return box;
}

/* Puts an item in, or with 0 takes one out. */
static long swap(void *structure, long item) {
    struct mailbox *box = structure;
    pthread_mutex_lock(&box->lock);
    while (!box->item == !item)
        pthread_cond_wait(&box->changed, &box->lock);
    long old = box->item;
    box->item = item;
    WAKE(&box->changed);
#ifdef FORGETS_TO_UNLOCK
    if (old)
        return old;
#endif
    pthread_mutex_unlock(&box->lock);
    return old;
}

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 3, .calls = 2, .create = create, .destroy = free,
        .operations = {{.name = "put", .call = swap, .arguments = 1, .may_wait = 1},
                       {.name = "take", .call = swap, .may_wait = 1}}});
}
