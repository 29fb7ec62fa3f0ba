// expect: sc=verified
// Each round starts two threads that pass a message of their own, and poll for it without ordering.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

enum { ROUNDS = 200, WORDS = 16 };

static struct message {
    atomic_int is_sent;
    int words[WORDS];
} messages[ROUNDS];

static void *send(void *arg)
{
    struct message *message = arg;
    for (int i = 0; i < WORDS; i++)
        message->words[i] = 1;
    atomic_store_explicit(&message->is_sent, 1, memory_order_release);
    return NULL;
}

static void *receive(void *arg)
{
    struct message *message = arg;
    while (!atomic_load_explicit(&message->is_sent, memory_order_relaxed)) {}
    atomic_thread_fence(memory_order_acquire);
    int sum = 0;
    for (int i = 0; i < WORDS; i++)
        sum += message->words[i];
    assert(sum == WORDS);
    return NULL;
}

int main(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        pthread_t sender, receiver;
        pthread_create(&sender, NULL, send, &messages[round]);
        pthread_create(&receiver, NULL, receive, &messages[round]);
        pthread_join(sender, NULL);
        pthread_join(receiver, NULL);
    }
    return 0;
}
