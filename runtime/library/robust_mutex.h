/* Mutexes that outlive their holders. Only a program that asks for one gets their steps. */
#pragma once

#include "model.h"

/* The front end makes these constant. */
_Bool __plait_program_mentions_pthread_mutexattr_setrobust(void);
_Bool __plait_program_mentions_pthread_mutexattr_setrobust_np(void);

#define HAS_ROBUST_MUTEXES                                     \
    (__plait_program_mentions_pthread_mutexattr_setrobust() || \
     __plait_program_mentions_pthread_mutexattr_setrobust_np())

/* Added to a mutex's kind. */
enum { ROBUST = 16 };

static inline _Bool is_robust(int kind) {
    return (unsigned)kind - ROBUST <= PLAIT_MUTEX_ADAPTIVE;
}

void __plait_make_robust(struct plait_mutex* mutex);
/* It gives up with `busy_error`, or blocks if that is 0. */
int __plait_lock_robust(struct plait_mutex* mutex, int kind, int busy_error);
int __plait_unlock_robust(struct plait_mutex* mutex);
/* At the end of a thread. */
void __plait_abandon_robust_mutexes(void);
