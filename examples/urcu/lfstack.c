// One producer and two consumers: every job is done and freed exactly once.
// liburcu orders its plain loads by their dependencies, which RC11 does not count.
// expect: sc=verified tso=verified rc11=uninitialized-read
// flags: --no-races
#define _LGPL_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <urcu/lfstack.h>

struct job {
    struct cds_lfs_node node;
    int cost;
};

static struct cds_lfs_stack stack;
static int total;

static void submit(int cost) {
    struct job* job = malloc(sizeof *job);
    job->cost = cost;
    cds_lfs_node_init(&job->node);
    cds_lfs_push(&stack, &job->node);
}

static void* produce(void* unused) {
    submit(2);
    return unused;
}

static void* consume(void* unused) {
    struct cds_lfs_node* node = cds_lfs_pop_blocking(&stack);
    if (node) {
        struct job* job = caa_container_of(node, struct job, node);
        uatomic_add(&total, job->cost);
        free(job);
    }
    return unused;
}

int main(void) {
    cds_lfs_init(&stack);
    submit(1);
    pthread_t producer, consumer;
    pthread_create(&producer, NULL, produce, NULL);
    pthread_create(&consumer, NULL, consume, NULL);
    consume(NULL);
    pthread_join(producer, NULL);
    pthread_join(consumer, NULL);
    consume(NULL);
    consume(NULL);
    assert(total == 3 && cds_lfs_empty(&stack));
    cds_lfs_destroy(&stack);
}
