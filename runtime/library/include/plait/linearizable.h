/* Tests of linearizability that need no assertions. See plait's docs/linearizability.md. */
#ifndef PLAIT_LINEARIZABLE_H
#define PLAIT_LINEARIZABLE_H

/* Two results that reports show by name: that of a call which returns nothing, and "empty". */
#define PLAIT_NOTHING (-__LONG_MAX__ - 1)
#define PLAIT_EMPTY (-__LONG_MAX__)

/* For `arguments`: each call gets a positive number that no other call has. */
#define PLAIT_UNIQUE (-1)

#define PLAIT_MOST_OPERATIONS 16

#ifdef __cplusplus
extern "C" {
#endif

struct plait_operation {
    const char* name;
    /* Makes one call on what `create` returned, and returns its result as a number. */
    long (*call)(void* structure, long argument);
    /* The same on what `create_model` returned, if the test has that. */
    long (*model)(void* model, long argument);
    /* N to try each argument from 1 to N, PLAIT_UNIQUE, or 0 for none. */
    int arguments;
    /* The one thread that may call it, counted from 1; or 0 for any. */
    int thread;
    /* Nonzero if it is meant to block or spin until another thread acts. */
    int may_wait;
};

struct plait_test {
    int threads;
    /* How many calls each thread makes. */
    int calls;
    /* Returns a new structure, or resets a global one. It is called many times. */
    void* (*create)(void);
    /* Optional. */
    void (*destroy)(void* structure);
    /* Optional. Without a model, the structure is compared with itself in a single thread. */
    void* (*create_model)(void);
    /* The rest stay zero. */
    struct plait_operation operations[PLAIT_MOST_OPERATIONS];
};

#ifdef __PLAIT__
/* Checks every combination of calls. Call it once, before any thread is created. */
void plait_check_linearizable(const struct plait_test* test);
/* Which of the test's threads is calling, from 0. It is 0 where the calls are made one by one. */
int plait_thread_index(void);
#endif

#ifdef __cplusplus
}
#endif

#ifndef __PLAIT__
#include "linearizable_natively.h"
#endif

#ifdef __cplusplus
#include "linearizable_cxx.h"
#endif

#endif
