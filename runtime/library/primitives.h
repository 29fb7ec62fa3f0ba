/* What the runtime offers to the library models. Any argument may depend on the schedule, unless it
 * is marked constant. */
#ifndef PLAIT_PRIMITIVES_H
#define PLAIT_PRIMITIVES_H

typedef unsigned long size_t;
typedef unsigned __int128 plait_word;

#ifndef __cplusplus
#define NULL ((void*)0)
#endif

/* ---- Ending ---- */

enum plait_violation {
    PLAIT_ASSERTION = 0,
    PLAIT_INVALID_ACCESS = 6,
    PLAIT_LOCK_MISUSE = 8,
    PLAIT_BARRIER_MISUSE = 9,
    PLAIT_CRASH = 10,
    PLAIT_NOT_LINEARIZABLE = 12
};

/* Messages are string literals. */
_Noreturn void __plait_violation(enum plait_violation kind, const char* message);
_Noreturn void __plait_refusal(const char* message);
/* No step. Remembers where the thread is, for the next call. */
void __plait_note_throw(void);
/* A crash at that place. The message is followed by the demangled type, and a text if not empty. */
_Noreturn void __plait_fail_at_throw(const char* message, const char* type, const char* text);
/* Ends the program, once no other thread can move. */
_Noreturn void __plait_exit(int status);
/* Stops the thread for good; that is no deadlock. */
_Noreturn void __plait_assumption_failed(void);

/* ---- Values ---- */

enum plait_option {
    PLAIT_SPURIOUS_WAKEUPS,
    /* Stores may stay buffered across a call. Steps that only tell whether glibc would run a fence
     * must be behind this option, since saved schedules without it do not count them. */
    PLAIT_STORE_BUFFERS,
    /* A load may read an old store. */
    PLAIT_OLD_STORES
};

int __plait_option(enum plait_option constant);
/* 0 or 1, and both are explored. A loop that goes round only because of a 1 is no livelock. */
int __plait_choose(void);
enum plait_input_format { PLAIT_UNSIGNED, PLAIT_SIGNED, PLAIT_BINARY32, PLAIT_BINARY64 };

/* `lowest` plus any number up to `span`. A loop that takes one changes something each time. The
 * format is how a report shows the value. */
unsigned long __plait_input(unsigned long lowest, unsigned long span,
                            enum plait_input_format constant);
/* No step. Notes that a run has passed the `plait_reachable` with this string literal. */
void __plait_pass_label(const char* label);
/* `condition ? first : second` with no branch, and so with no goal. */
unsigned long __plait_select(_Bool condition, unsigned long first, unsigned long second);
/* Appends a byte to the program's output. Its dependence on the schedule is of no interest. */
void __plait_output(char byte);

/* ---- The heap ---- */

enum plait_block_flag {
    PLAIT_ZEROED = 1,
    PLAIT_NOT_FROM_MALLOC = 2,
    PLAIT_MAPPING = 4,
    PLAIT_SHARED = 8,
    /* The forms of C++'s `new`. */
    PLAIT_FROM_NEW = 16,
    PLAIT_ARRAY = 32,
    PLAIT_OVER_ALIGNED = 64
};

/* Null if the size is beyond the limit for one object. With PLAIT_NOT_FROM_MALLOC it is never a
 * leak and gets no old address, and only a mapping is subject to --allocation-failures. */
void* __plait_allocate(size_t size, size_t alignment, int constant_flags);
/* Checks that `block` is the start of a live heap block, and that the flags which made it agree
 * with these on PLAIT_NOT_FROM_MALLOC and the form of `new`. */
void __plait_free(void* block, int constant_flags);
/* Also checks the block's size, unless the one given is 0 or depends on the schedule. */
void __plait_free_sized(void* block, int constant_flags, size_t size);
/* For a block from malloc. No step: the caller must go on to access or free the block, which is
 * where a goal checks it. */
size_t __plait_block_size(void* block);
/* A constant, and no step: 0 if the address is constant and lies in a global. It is also 0 in the
 * replay of a schedule of format 1, which does not count the steps behind it. */
_Bool __plait_may_end(void* object);

/* ---- Pages ---- */

enum plait_page_change {
    PLAIT_UNMAP,
    PLAIT_RESERVE,
    PLAIT_MAKE_READABLE,
    PLAIT_MAKE_WRITABLE,
    PLAIT_DISCARD,
    /* A flag. Without it, a change of pages that are not mapped is a violation. */
    PLAIT_REFUSE_IF_UNMAPPED = 0x100
};

/* One step and a full fence, for any number of whole pages of one object. */
void __plait_change_pages(void* pages, size_t size, int change);
/* No steps. The start of the block with PLAIT_MAPPING that lies or lay at this address, or null;
 * and whether that has PLAIT_SHARED. */
void* __plait_mapping_of(void* address);
_Bool __plait_is_shared(void* address);

/* ---- Threads: ids are small, and the main thread is 0 ---- */

unsigned long __plait_self(void);
/* The id of the thread that `start_thread` will start. */
unsigned long __plait_reserve_thread(void);
/* The thread calls `body(first, second)`, which must not return. */
void __plait_start_thread(unsigned long constant_id, void (*body)(void*, void*), void* first,
                          void* second);
/* Waits for the end of a thread. A crash if no thread has been given that id. */
void __plait_join(unsigned long id);
/* Each ends the caller's objects of that sort, one step for each. */
void __plait_end_locals(void);
void __plait_end_thread_locals(void);
_Noreturn void __plait_end_thread(void);

/* ---- Synchronisation ----
 * Its state is kept outside the program's memory under a key, usually the address of the user's
 * object, which these calls do not touch. Each but `holds` is one step, and a full fence unless
 * it says otherwise. */

/* Blocks for good if the caller holds the mutex already. */
void __plait_lock(void* key);
_Bool __plait_try_lock(void* key);
/* Lock misuse unless the caller holds the mutex. */
void __plait_unlock(void* key);
/* The same as a plain store, which goes through the store buffer. */
void __plait_unlock_unfenced(void* key);
/* Whether the caller holds it. */
_Bool __plait_holds(void* key);
/* Whether anyone does; no fence. Cheap only if joins order it with every use of the mutex. */
_Bool __plait_is_locked(void* key);

/* No other thread is in an atomic section between these, nor accesses memory under SC. They nest.
 */
void __plait_begin_section(void);
void __plait_end_section(void);

/* Whether the caller is the round's serial thread. Uses the hidden cell of `key`. */
_Bool __plait_barrier_wait(void* key, unsigned count);

/* A flag for any order: the step does not wait for the store buffer, though it takes effect at
 * once. Alone, it is relaxed. */
enum { PLAIT_UNFENCED = 0x100 };

/* Two more flags, for a model that keeps old stores. A step finds the cell's latest value, unless
 * it is an attempt, which may fail on an old one. From one step that pins to the next, none of the
 * thread's accesses acts on an old store. */
enum { PLAIT_ATTEMPT = 0x400, PLAIT_PINS = 0x800 };

/* In place of the order of `cell_add`: relaxed, and a use after free if the call waits or adds once
 * the object at the key has ended. */
enum { PLAIT_HOSTED = 0x200 | __ATOMIC_RELAXED };

/* Hidden cells start as 0. For happens-before they are atomics, with a constant __ATOMIC_* order,
 * but fences do not synchronise through them. */
plait_word __plait_cell_load(void* key, int order);
void __plait_cell_store(void* key, plait_word value, int order);

enum plait_guard {
    PLAIT_WAIT_CLEAR, /* block until `cell & mask` is 0 */
    PLAIT_WAIT_SET,   /* block until it is not */
    PLAIT_IF_CLEAR,   /* only a relaxed load, unless it is 0 */
    PLAIT_IF_SET
};

/* Adds `delta` under a guard, and returns the old value. A constant 0 makes it a load. */
plait_word __plait_cell_add(void* key, enum plait_guard constant, plait_word mask, plait_word delta,
                            int order);
/* No step. Called in the body of a loop that polls cells, it makes that loop count as a blocked
 * call, which is part of a deadlock and not of a livelock. Reports name the cell of `key`. */
void __plait_still_blocked(void* key);
/* For a cell with one bit per thread id: clears any one set bit, if there is one; each is explored.
 * Returns the old value. */
plait_word __plait_cell_clear_one(void* key, int order);
/* Unlike a store of 0, it continues a release sequence. */
void __plait_cell_clear_all(void* key, int order);
/* Sets the lowest bit that is clear, if there is one. Returns the old value. */
plait_word __plait_cell_set_lowest(void* key, int order);

#endif
