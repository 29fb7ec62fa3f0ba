/* Thread-specific data, for POSIX and C11. As in glibc, a new key gets the lowest free number,
 * from 0 up. A number's generation counts its creations and deletions, and so is odd while there is
 * such a key. Values and destructors carry their generation, so that a later key has none of them.
 */
#include "thread.h"

enum { KEY_LIMIT = 128 };

/* Above a value, and in the top bits that a function's address leaves free. */
enum { VALUE_BITS = 64, ADDRESS_BITS = 48 };

typedef void destructor_function(void*);

/* The shared tables are relaxed atomics: they neither race nor order threads. Each write is an
 * update, so that it follows those of the number's earlier keys even under RC11. */
static unsigned short generations[KEY_LIMIT];
static unsigned long destructors[KEY_LIMIT];

/* A hidden cell with a bit for each number. */
#define TAKEN_NUMBERS ((void*)generations)

static _Thread_local struct {
    /* One more than the highest key that the thread has set. */
    unsigned used_keys;
    plait_word values[KEY_LIMIT];
} own;

static unsigned short live_generation(unsigned key) {
    unsigned short generation =
        key < KEY_LIMIT ? __atomic_load_n(&generations[key], __ATOMIC_RELAXED) : 0;
    if (generation % 2 == 0) {
        __plait_violation(PLAIT_LOCK_MISUSE, "use of a key that is deleted or was never created");
    }
    return generation;
}

/* Returns whether it called a destructor, which may have set a value again. A value is cleared even
 * if it has no destructor, which the destructors of later keys can see. */
static _Bool destroy_values(void) {
    _Bool called = 0;
    for (unsigned key = 0; key < own.used_keys; key++) {
        plait_word entry = own.values[key];
        void* value = (void*)(unsigned long)entry;
        if (!value) {
            continue;
        }
        unsigned long destructor = __atomic_load_n(&destructors[key], __ATOMIC_RELAXED);
        unsigned long address = destructor & ((1UL << ADDRESS_BITS) - 1);
        own.values[key] = 0;
        if ((address != 0) & (destructor >> ADDRESS_BITS == entry >> VALUE_BITS)) {
            ((destructor_function*)address)(value);
            called = 1;
        }
    }
    return called;
}

static void run_destructors(void) {
    for (int round = 0; round < PLAIT_DESTRUCTOR_ITERATIONS; round++) {
        if (!destroy_values()) {
            return;
        }
    }
}

static unsigned count_bits(plait_word bits) {
    return __builtin_popcountl((unsigned long)bits) +
           __builtin_popcountl((unsigned long)(bits >> 64));
}

int pthread_key_create(unsigned* result, destructor_function* destructor) {
    plait_word taken = __plait_cell_set_lowest(TAKEN_NUMBERS, __ATOMIC_RELAXED);
    if (taken == ALL_BITS) {
        __plait_refusal("a program can have at most 128 keys at a time: check a smaller test");
    }
    unsigned key = count_bits(taken & ~(taken + 1));
    unsigned long generation = __atomic_add_fetch(&generations[key], 1, __ATOMIC_RELAXED);
    __atomic_exchange_n(&destructors[key], generation << ADDRESS_BITS | (unsigned long)destructor,
                        __ATOMIC_RELAXED);
    *result = key;
    return 0;
}

/* The number goes last, since another thread may take it as soon as it is free. */
int pthread_key_delete(unsigned key) {
    live_generation(key);
    __atomic_exchange_n(&destructors[key], 0, __ATOMIC_RELAXED);
    __atomic_add_fetch(&generations[key], 1, __ATOMIC_RELAXED);
    CELL_ADD(TAKEN_NUMBERS, -((plait_word)1 << key), __ATOMIC_RELAXED);
    return 0;
}

void* pthread_getspecific(unsigned key) {
    unsigned short generation = live_generation(key);
    plait_word entry = own.values[key];
    return (void*)__plait_select(entry >> VALUE_BITS == generation, (unsigned long)entry, 0);
}

int pthread_setspecific(unsigned key, void* value) {
    plait_word generation = live_generation(key);
    own.values[key] = generation << VALUE_BITS | (unsigned long)value;
    unsigned used = own.used_keys;
    own.used_keys = __plait_select(key < used, used, key + 1);
    __plait_cell_store(THREAD_CELL(__plait_self(), DESTRUCTOR_CELL), (unsigned long)run_destructors,
                       PLAIT_UNFENCED);
    return 0;
}

int tss_create(unsigned* result, destructor_function* destructor) {
    return pthread_key_create(result, destructor);
}

void tss_delete(unsigned key) {
    pthread_key_delete(key);
}

void* tss_get(unsigned key) {
    return pthread_getspecific(key);
}

int tss_set(unsigned key, void* value) {
    return pthread_setspecific(key, value);
}
