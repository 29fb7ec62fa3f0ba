/* The threads of a test of linearizability. runtime/native/call_natives.cpp keeps their books. */
#ifndef __PLAIT__
#define __PLAIT__ 1
#endif
#include "include/plait/linearizable.h"

#include "thread.h"

typedef long operation_function(void* structure, long argument);

enum { MOST_CALLERS = 8, MOST_CALLS = 15 };

/* As `Judgement` in runtime/linearizability/monitor.hpp. */
enum judgement { NOT_LINEARIZABLE, OPEN, FINISHED, MAY_WAIT };

/* These two describe the test. The second makes the serial runs, and refuses what it cannot check.
 */
void __plait_add_operation(const char* name, operation_function* call, operation_function* model,
                           long arguments, long thread, _Bool may_wait);
void __plait_specify(long threads, long calls, void* (*create)(void), void (*destroy)(void*),
                     void* (*create_model)(void));

/* Constants, and no steps. A caller's menu has the calls among which it chooses next. */
_Bool __plait_is_causal(void);
unsigned long __plait_call_count(unsigned long caller);
unsigned long __plait_menu_length(unsigned long caller);
operation_function* __plait_menu_function(unsigned long caller, unsigned long choice);
long __plait_menu_argument(unsigned long caller, unsigned long choice);
int __plait_caller_index(void);

/* An acquire load and a release store, which reports leave out. */
unsigned __plait_look_for_return(unsigned* announcement);
void __plait_announce_return(unsigned* announcement, unsigned count);

/* Returns the choice. `follows` has four bits for each caller. */
unsigned long __plait_begin_call(unsigned long caller, unsigned long follows);
void __plait_end_call(unsigned long caller, unsigned long choice, unsigned long follows,
                      long result);
/* Waits until the monitor's judgement is not OPEN. A causal test has none before its end. */
enum judgement __plait_await_judgement(void);
_Bool __plait_is_causally_linearizable(void);

/* In a causal test: by caller and position, the number of calls made once that one has returned. */
static unsigned announcements[MOST_CALLERS][MOST_CALLS];

/* A client may order a call after any one return of another thread, or after none. Each return has
 * a location of its own, so that no look has to see more than the client asked for. */
static unsigned long learn_of_return(unsigned long other) {
    unsigned long count = 0;
    for (unsigned long position = 0; position < __plait_call_count(other); ++position) {
        if (count == 0 && __plait_choose()) {
            count = __plait_look_for_return(&announcements[other][position]);
        }
    }
    return count;
}

static unsigned long learn_of_returns(unsigned long caller) {
    unsigned long follows = 0;
    for (unsigned long other = 0; other < MOST_CALLERS; ++other) {
        if (other != caller) {
            follows |= learn_of_return(other) << 4 * other;
        }
    }
    return follows;
}

static void make_call(void* structure, unsigned long caller, unsigned long follows) {
    unsigned long choice = __plait_begin_call(caller, follows);
    long result = 0;
    for (unsigned long each = 0; each < __plait_menu_length(caller); ++each) {
        if (choice == each) {
            result =
                __plait_menu_function(caller, each)(structure, __plait_menu_argument(caller, each));
        }
    }
    __plait_end_call(caller, choice, follows, result);
}

static void run_caller(void* structure, void* index) {
    unsigned long caller = (unsigned long)index;
    for (unsigned made = 0; made < __plait_call_count(caller); ++made) {
        if (__plait_is_causal()) {
            make_call(structure, caller, learn_of_returns(caller));
            __plait_announce_return(&announcements[caller][made], made + 1);
        } else {
            make_call(structure, caller, 0);
        }
    }
    __plait_finish_thread(NULL);
}

static _Noreturn void fail(void) {
    __plait_violation(PLAIT_NOT_LINEARIZABLE, "no order of the calls explains their results");
}

/* Beside a thread that has stopped, nothing counts as stuck. So callers that wait for good are in a
 * deadlock or livelock unless the specification has them wait there too. */
static void follow_monitor(void) {
    enum judgement judgement = __plait_await_judgement();
    if (judgement == NOT_LINEARIZABLE) {
        fail();
    }
    if (judgement == MAY_WAIT) {
        __plait_assumption_failed();
    }
}

void plait_check_linearizable(const struct plait_test* test) {
    for (int index = 0; index < PLAIT_MOST_OPERATIONS; ++index) {
        const struct plait_operation* each = &test->operations[index];
        if (each->name || each->call) {
            __plait_add_operation(each->name, each->call, each->model, each->arguments,
                                  each->thread, each->may_wait);
        }
    }
    int threads = test->threads;
    void (*destroy)(void*) = test->destroy;
    __plait_specify(threads, test->calls, test->create, destroy, test->create_model);

    void* structure = test->create();
    thread_handle handles[MOST_CALLERS];
    for (long caller = 0; caller < threads; ++caller) {
        __plait_spawn(&handles[caller], 0, run_caller, structure, (void*)caller);
    }
    if (!__plait_is_causal()) {
        follow_monitor();
    }
    for (int caller = 0; caller < threads; ++caller) {
        pthread_join(handles[caller], NULL);
    }
    if (__plait_is_causal() && !__plait_is_causally_linearizable()) {
        fail();
    }
    if (destroy) {
        destroy(structure);
    }
}

int plait_thread_index(void) {
    return __plait_caller_index();
}
