// Two producers and two consumers: every message arrives exactly once.
// liburcu orders its plain loads by their dependencies, which RC11 does not count.
// expect: sc=verified tso=verified rc11=assertion
// flags: --no-races
#define _LGPL_SOURCE
#include <assert.h>
#include <pthread.h>
#include <urcu/wfcqueue.h>

struct message {
    struct cds_wfcq_node node;
    int number;
};

static struct cds_wfcq_head head;
static struct cds_wfcq_tail tail;
static struct message messages[2];
static int deliveries[2];

static void* produce(void* argument) {
    struct message* message = argument;
    message->number = (int)(message - messages);
    cds_wfcq_node_init(&message->node);
    cds_wfcq_enqueue(&head, &tail, &message->node);
    return NULL;
}

static void* consume(void* unused) {
    struct cds_wfcq_node* node = cds_wfcq_dequeue_blocking(&head, &tail);
    if (node) {
        uatomic_inc(&deliveries[caa_container_of(node, struct message, node)->number]);
    }
    return unused;
}

int main(void) {
    cds_wfcq_init(&head, &tail);
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, produce, &messages[0]);
    pthread_create(&threads[1], NULL, produce, &messages[1]);
    pthread_create(&threads[2], NULL, consume, NULL);
    consume(NULL);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
    }
    consume(NULL);
    consume(NULL);
    assert(deliveries[0] == 1 && deliveries[1] == 1);
    cds_wfcq_destroy(&head, &tail);
}
