// Two threads each set a flag, make some calls on objects of their own, and read the other's flag.
// Under TSO both can read 0, unless one of the calls is a fence.
#pragma once

#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

static const struct timespec past, invalid = {0, -1};

struct side {
    atomic_int flag;
    struct side* other;
    int saw;
    pthread_mutex_t mutex;
    pthread_spinlock_t spinlock;
    pthread_rwlock_t rwlock;
    pthread_cond_t condition;
    sem_t semaphore;
};

static void set_flag(struct side* side) {
    atomic_store_explicit(&side->flag, 1, memory_order_release);
}

static void read_other_flag(struct side* side) {
    side->saw = atomic_load_explicit(&side->other->flag, memory_order_acquire);
}

// `routine` does one side's part, on objects that are idle at first.
static bool one_sees_the_other(void* (*routine)(void*)) {
    static struct side sides[2];
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        sides[i] = (struct side){.other = &sides[1 - i]};
        pthread_spin_init(&sides[i].spinlock, PTHREAD_PROCESS_PRIVATE);
        sem_init(&sides[i].semaphore, 0, 0);
    }
    for (int i = 0; i < 2; i++) {
        pthread_create(&threads[i], NULL, routine, &sides[i]);
    }
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
    return sides[0].saw || sides[1].saw;
}
