/* <plait/linearizable.h> without plait: random calls on real threads, judged by trying each order
 * on a new structure. It can miss what plait finds. It leaves out the operations that may wait, and
 * cannot judge by a model that makes choices. */
#ifndef PLAIT_LINEARIZABLE_NATIVELY_H
#define PLAIT_LINEARIZABLE_NATIVELY_H

#include <plait.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef PLAIT_ROUNDS
#define PLAIT_ROUNDS 200
#endif

enum { PLAIT_MOST_THREADS = 8, PLAIT_MOST_CALLS = 15 };

struct plait_native_call {
    const struct plait_operation* operation;
    long argument, result;
    int begins, returns;
};

struct plait_native_round {
    const struct plait_test* test;
    void* structure;
    int started, clock;
    struct plait_native_call calls[PLAIT_MOST_THREADS][PLAIT_MOST_CALLS];
    /* The order that is being tried, and how many calls of each thread it has. */
    const struct plait_native_call* order[PLAIT_MOST_THREADS * PLAIT_MOST_CALLS];
    int placed[PLAIT_MOST_THREADS];
};

/* Weak, so that all files share it. */
__attribute__((weak)) __thread int plait_native_index;

static inline int plait_thread_index(void) {
    return plait_native_index;
}

static inline void plait_native_require(int condition, const char* complaint) {
    if (!condition) {
        fprintf(stderr, "plait_check_linearizable: %s\n", complaint);
        abort();
    }
}

static inline void plait_native_pick(const struct plait_test* test, int thread, int position,
                                     struct plait_native_call* call) {
    const struct plait_operation* allowed[PLAIT_MOST_OPERATIONS];
    int count = 0;
    for (int index = 0; index < PLAIT_MOST_OPERATIONS && test->operations[index].name; ++index) {
        const struct plait_operation* each = &test->operations[index];
        plait_native_require(each->call && !each->model == !test->create_model,
                             "an operation lacks its `call` or `model`");
        if (!each->may_wait && (each->thread == 0 || each->thread == thread + 1)) {
            allowed[count++] = each;
        }
    }
    plait_native_require(count > 0, "a thread has no operation that returns at once");
    call->operation = allowed[plait_choose(0, count - 1)];
    count = call->operation->arguments;
    call->argument = count == PLAIT_UNIQUE ? thread * test->calls + position + 1
                     : count > 0           ? plait_choose(1, count)
                                           : 0;
}

static inline void* plait_native_thread(void* shared) {
    struct plait_native_round* round = (struct plait_native_round*)shared;
    plait_native_index = __atomic_fetch_add(&round->started, 1, __ATOMIC_RELAXED);
    while (__atomic_load_n(&round->started, __ATOMIC_RELAXED) < round->test->threads) {
        sched_yield();
    }
    for (int position = 0; position < round->test->calls; ++position) {
        struct plait_native_call* call = &round->calls[plait_native_index][position];
        call->begins = __atomic_fetch_add(&round->clock, 1, __ATOMIC_SEQ_CST);
        call->result = call->operation->call(round->structure, call->argument);
        call->returns = __atomic_fetch_add(&round->clock, 1, __ATOMIC_SEQ_CST);
    }
    return NULL;
}

/* Whether the first calls of the order have their results when they are made one by one. */
static inline int plait_native_repeats(const struct plait_native_round* round, int length) {
    const struct plait_test* test = round->test;
    void* subject = test->create_model ? test->create_model() : test->create();
    int agrees = 1;
    for (int index = 0; index < length && agrees; ++index) {
        const struct plait_native_call* call = round->order[index];
        agrees = (test->create_model ? call->operation->model : call->operation->call)(
                     subject, call->argument) == call->result;
    }
    if (test->destroy && !test->create_model) {
        test->destroy(subject);
    }
    return agrees;
}

static inline int plait_native_may_be_next(const struct plait_native_round* round, int thread) {
    int may = round->placed[thread] < round->test->calls;
    for (int other = 0; other < round->test->threads && may; ++other) {
        may = round->placed[other] == round->test->calls ||
              round->calls[other][round->placed[other]].returns >
                  round->calls[thread][round->placed[thread]].begins;
    }
    return may;
}

static inline int plait_native_completes(struct plait_native_round* round, int length) {
    int completes = length == round->test->threads * round->test->calls;
    for (int thread = 0; thread < round->test->threads && !completes; ++thread) {
        if (plait_native_may_be_next(round, thread)) {
            round->order[length] = &round->calls[thread][round->placed[thread]++];
            completes = plait_native_repeats(round, length + 1) &&
                        plait_native_completes(round, length + 1);
            --round->placed[thread];
        }
    }
    return completes;
}

static inline void plait_native_print(const struct plait_native_round* round) {
    for (int thread = 0; thread < round->test->threads; ++thread) {
        for (int position = 0; position < round->test->calls; ++position) {
            const struct plait_native_call* call = &round->calls[thread][position];
            fprintf(stderr, "thread %d, from %d to %d: %s(%ld) returns ", thread + 1, call->begins,
                    call->returns, call->operation->name, call->argument);
            if (call->result > PLAIT_EMPTY) {
                fprintf(stderr, "%ld\n", call->result);
            } else {
                fputs(call->result == PLAIT_EMPTY ? "empty\n" : "nothing\n", stderr);
            }
        }
    }
}

static inline void plait_native_run(struct plait_native_round* round) {
    const struct plait_test* test = round->test;
    pthread_t threads[PLAIT_MOST_THREADS];
    round->started = round->clock = 0;
    round->structure = test->create();
    for (int thread = 0; thread < test->threads; ++thread) {
        round->placed[thread] = 0;
        for (int position = 0; position < test->calls; ++position) {
            plait_native_pick(test, thread, position, &round->calls[thread][position]);
        }
    }
    for (int thread = 0; thread < test->threads; ++thread) {
        plait_native_require(
            pthread_create(&threads[thread], NULL, plait_native_thread, round) == 0,
            "cannot create a thread");
    }
    for (int thread = 0; thread < test->threads; ++thread) {
        pthread_join(threads[thread], NULL);
    }
    if (test->destroy) {
        test->destroy(round->structure);
    }
}

static inline void plait_check_linearizable(const struct plait_test* test) {
    struct plait_native_round round;
    plait_native_require(test->threads >= 1 && test->threads <= PLAIT_MOST_THREADS &&
                             test->calls >= 1 && test->calls <= PLAIT_MOST_CALLS && test->create,
                         "a test takes 1 to 8 `threads`, 1 to 15 `calls`, and `create`");
    round.test = test;
    for (int count = 0; count < PLAIT_ROUNDS; ++count) {
        plait_native_run(&round);
        const unsigned long draws = plait_draws;
        if (!plait_native_completes(&round, 0) && plait_draws == draws) {
            plait_native_print(&round);
            plait_native_require(0, "no order of these calls explains their results");
        }
    }
}

#endif
