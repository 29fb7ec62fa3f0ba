// Vyukov's bounded queue. It has no race and loses nothing, but a consumer finds it empty while
// the oldest slot is claimed and not yet filled, even if a later enqueue has returned.
// expect: sc=not-linearizable
// says: returns empty, but it could only return
#include <plait/linearizable.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SLOTS = 8 };

struct ring {
    atomic_long head, tail;
    struct slot {
        atomic_long turn;
        long value;
    } slots[SLOTS];
};

static void *create(void)
{
    struct ring *ring = calloc(1, sizeof *ring);

    for (int i = 0; i < SLOTS; i++)
        atomic_init(&ring->slots[i].turn, i);
    return ring;
}

/* Returns 0 if the ring is full. */
static long enqueue(void *queue, long value)
{
    struct ring *ring = queue;

    for (;;) {
        long position = ring->tail;
        struct slot *slot = &ring->slots[position % SLOTS];
        long lead = slot->turn - position;

        if (lead < 0)
            return 0;
        if (lead == 0 && atomic_compare_exchange_strong(&ring->tail, &position, position + 1)) {
            slot->value = value;
            slot->turn = position + 1;
            return 1;
        }
    }
}

static long dequeue(void *queue, long value)
{
    struct ring *ring = queue;

    for (;;) {
        long position = ring->head;
        struct slot *slot = &ring->slots[position % SLOTS];
        long lead = slot->turn - (position + 1);

        if (lead < 0)
            return PLAIT_EMPTY;
        if (lead == 0 && atomic_compare_exchange_strong(&ring->head, &position, position + 1)) {
            value = slot->value;
            slot->turn = position + SLOTS;
            return value;
        }
    }
}

int main(void)
{
    plait_check_linearizable(&(struct plait_test){ // BUG
        .threads = 3, .calls = 2, .create = create, .destroy = free,
        .operations = {{.name = "enqueue", .call = enqueue, .arguments = PLAIT_UNIQUE},
                       {.name = "dequeue", .call = dequeue}}});
}
