/* Lets tests that were written for GenMC run unchanged; see docs/inputs.md. Its hints only make
 * GenMC faster, so here each stands for the code that it marks. */
#ifndef PLAIT_GENMC_H
#define PLAIT_GENMC_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* NOLINTBEGIN(readability-identifier-naming): the names are GenMC's. */
#ifdef __cplusplus
extern "C" {
#endif

void __VERIFIER_assume(bool condition) __attribute__((__nothrow__));
int __VERIFIER_nondet_int(void) __attribute__((__nothrow__));
void __VERIFIER_atomic_begin(void) __attribute__((__nothrow__));
void __VERIFIER_atomic_end(void) __attribute__((__nothrow__));

/* ---- Threads and memory ---- */

typedef pthread_t __VERIFIER_thread_t;

static __inline__ __VERIFIER_thread_t __VERIFIER_spawn(void* (*__routine)(void*),
                                                       void* __argument) {
    pthread_t __child;
    pthread_create(&__child, NULL, __routine, __argument);
    return __child;
}

static __inline__ void* __VERIFIER_join(__VERIFIER_thread_t __child) {
    void* __result;
    pthread_join(__child, &__result);
    return __result;
}

#define __VERIFIER_spawn_symmetric(routine, argument, like) \
    ((void)(like), __VERIFIER_spawn(routine, argument))
#define __VERIFIER_join_symmetric(thread) ((void)pthread_join(thread, NULL))
#define __VERIFIER_thread_create(attributes, routine, argument) __VERIFIER_spawn(routine, argument)
#define __VERIFIER_malloc(size) malloc(size)
#define __VERIFIER_free(block) free(block)

/* ---- Hints ---- */

void __VERIFIER_loop_begin(void) __attribute__((__nothrow__));
void __VERIFIER_spin_start(void) __attribute__((__nothrow__));
void __VERIFIER_spin_end(bool is_done) __attribute__((__nothrow__));
void __VERIFIER_method_begin(const char* name, int32_t argument) __attribute__((__nothrow__));
void __VERIFIER_method_end(const char* name, int32_t result) __attribute__((__nothrow__));

#define __plait_statement(...) \
    do {                       \
        __VA_ARGS__;           \
    } while (0)

#define __VERIFIER_local_write(...) __plait_statement(__VA_ARGS__)
#define __VERIFIER_final_write(...) __plait_statement(__VA_ARGS__)
#define __VERIFIER_helped_CAS(...) __plait_statement(__VA_ARGS__)
#define __VERIFIER_helping_CAS(...) __plait_statement(__VA_ARGS__)
#define __VERIFIER_optional(...) __plait_statement(__VA_ARGS__)
#define __VERIFIER_speculative_read(...) (__VA_ARGS__)
#define __VERIFIER_confirming_read(...) (__VA_ARGS__)
#define __VERIFIER_confirming_CAS(...) (__VA_ARGS__)
#define __VERIFIER_final_CAS(...) (__VA_ARGS__)

/* ---- Hazard pointers ---- */

typedef struct __plait_hazard __VERIFIER_hp_t;

__VERIFIER_hp_t* __VERIFIER_hp_alloc(void) __attribute__((__nothrow__));
void* __plait_protect(__VERIFIER_hp_t* hazard, void** source) __attribute__((__nothrow__));
void __VERIFIER_hp_clear(__VERIFIER_hp_t* hazard) __attribute__((__nothrow__));
void __VERIFIER_hp_free(__VERIFIER_hp_t* hazard) __attribute__((__nothrow__));
void __VERIFIER_hp_retire(void* block) __attribute__((__nothrow__));

#define __VERIFIER_hp_protect(hazard, source) __plait_protect(hazard, (void**)(source))

/* ---- Persistent memory, which plait refuses ---- */

void* __VERIFIER_palloc(size_t size);
void __VERIFIER_pbarrier(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(readability-identifier-naming) */

#endif
