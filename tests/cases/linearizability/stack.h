/* Treiber's stack, with two models. PUBLISH is the order of a push. */
#include <plait/linearizable.h>
#include <stdatomic.h>
#include <stdlib.h>

#ifndef PUBLISH
#define PUBLISH memory_order_release
#endif

struct node {
    long value;
    struct node *next;
};

static _Atomic(struct node *) top;

static void *create(void) {
    atomic_store(&top, NULL);
    return NULL;
}

static long push(void *unused, long value) {
    struct node *node = malloc(sizeof *node), *old;
    node->value = value;
    do {
        node->next = old = atomic_load_explicit(&top, memory_order_relaxed);
    } while (!atomic_compare_exchange_weak_explicit(&top, &old, node, PUBLISH,
                                                    memory_order_relaxed));
    return PLAIT_NOTHING;
}

/* It gives up if another thread is faster. */
static long try_pop(void *unused, long no_argument) {
    struct node *node = atomic_load_explicit(&top, memory_order_acquire);
    return node && atomic_compare_exchange_strong_explicit(
                       &top, &node, node->next, memory_order_relaxed, memory_order_relaxed)
               ? node->value
               : PLAIT_EMPTY;
}

static long pop(void *unused, long no_argument) {
    for (;;) {
        struct node *node = atomic_load_explicit(&top, memory_order_acquire);
        if (!node)
            return PLAIT_EMPTY;
        if (atomic_compare_exchange_weak_explicit(&top, &node, node->next, memory_order_relaxed,
                                                  memory_order_relaxed))
            return node->value;
    }
}

struct model {
    long first, count, values[8];
};

static void *create_model(void) {
    return calloc(1, sizeof(struct model));
}

static long append(void *structure, long value) {
    struct model *model = structure;
    model->values[model->count++] = value;
    return PLAIT_NOTHING;
}

static long take_last(void *structure, long no_argument) {
    struct model *model = structure;
    return model->count == 0 ? PLAIT_EMPTY : model->values[--model->count];
}

static long take_first(void *structure, long no_argument) {
    struct model *model = structure;
    return model->first == model->count ? PLAIT_EMPTY : model->values[model->first++];
}
