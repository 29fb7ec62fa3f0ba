/* Thread-specific data, for POSIX and C11. Keys start at 1 and are never reused, so that a key
 * which was deleted or never created is caught. */
#include "thread.h"

enum { KEY_LIMIT = 128 };

typedef void destructor_function(void*);

/* The shared tables are relaxed atomics: they neither race nor order threads. */
static unsigned keys_created;
static _Bool is_live[KEY_LIMIT + 1];
static destructor_function* destructors[KEY_LIMIT + 1];

static _Thread_local struct {
    unsigned highest_key;
    void* values[KEY_LIMIT + 1];
} own;

static void check(unsigned key) {
    if (key > KEY_LIMIT || !__atomic_load_n(&is_live[key], __ATOMIC_RELAXED)) {
        __plait_violation(PLAIT_LOCK_MISUSE, "use of a key that is deleted or was never created");
    }
}

/* Returns whether it called a destructor, which may have set a value again. */
static _Bool destroy_values(void) {
    _Bool called = 0;
    for (unsigned key = 1; key <= own.highest_key; key++) {
        void* value = own.values[key];
        if (!value) {
            continue;
        }
        destructor_function* destructor = __atomic_load_n(&destructors[key], __ATOMIC_RELAXED);
        if (destructor) {
            own.values[key] = NULL;
            destructor(value);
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

int pthread_key_create(unsigned* result, destructor_function* destructor) {
    unsigned key = __atomic_add_fetch(&keys_created, 1, __ATOMIC_RELAXED);
    if (key > KEY_LIMIT) {
        __plait_refusal("a program can create at most 128 keys: check a smaller test");
    }
    __atomic_store_n(&destructors[key], destructor, __ATOMIC_RELAXED);
    __atomic_store_n(&is_live[key], 1, __ATOMIC_RELAXED);
    *result = key;
    return 0;
}

int pthread_key_delete(unsigned key) {
    check(key);
    __atomic_store_n(&is_live[key], 0, __ATOMIC_RELAXED);
    __atomic_store_n(&destructors[key], NULL, __ATOMIC_RELAXED);
    return 0;
}

void* pthread_getspecific(unsigned key) {
    check(key);
    return own.values[key];
}

int pthread_setspecific(unsigned key, void* value) {
    check(key);
    own.values[key] = value;
    unsigned highest = own.highest_key;
    own.highest_key = __plait_select(key > highest, key, highest);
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
