/* The contract between instrumented C and plait's runtime. Instrumented code includes nothing else.
 *
 * Every scalar is a pair: its bits in this run, and a term that says how it was computed from
 * values that depend on the schedule. Term 0 promises that the bits are the same in every run that
 * gets to this execution point (thread, call sites, loop iterations, site). Whether a value has a
 * term must itself be the same in all those runs.
 *
 * The program's addresses are names, not native pointers: memory is reached only through hooks.
 */
#ifndef PLAIT_HOOKS_H
#define PLAIT_HOOKS_H

#ifdef __cplusplus
extern "C" {
#endif

__extension__ typedef unsigned __int128 plait_bits;
typedef unsigned long long plait_u64;
typedef unsigned plait_term;
/* An index into the table of source sites, from 1. No two hook calls in a function share one. */
typedef unsigned plait_site;

/* The bits are zero-extended from the value's width (1 to 128). Addresses are 64 bits wide. */
typedef struct {
    plait_bits bits;
    plait_term term;
} plait_value;

/* ---- The program ---- */

/* How every function is called. A callee that needs more than `count` arguments refuses. */
typedef plait_value plait_function(unsigned count, const plait_value* arguments);

/* The address of function number `index`. */
#define PLAIT_FUNCTION_BASE 0x400000ULL
#define PLAIT_FUNCTION_ADDRESS(index) (PLAIT_FUNCTION_BASE + 16ULL * (index))

enum plait_global_flag { PLAIT_READ_ONLY = 1, PLAIT_THREAD_LOCAL = 2 };

/* Adds the address of global number `target` to the eight bytes at `offset` of an initial image. */
typedef struct {
    plait_u64 offset;
    unsigned target;
} plait_relocation;

typedef struct {
    plait_site site;
    unsigned flags;
    plait_u64 size;
    plait_u64 alignment;
    const char* image; /* the first `image_size` bytes; the rest are zero */
    plait_u64 image_size;
    const plait_relocation* relocations;
    unsigned relocation_count;
} plait_global;

typedef struct {
    const plait_global* globals;
    unsigned global_count;
    plait_u64* global_addresses; /* filled by the runtime, except for thread-locals */
    plait_function* const* functions;
    unsigned function_count;
    plait_function* start; /* runs the constructors and the entry function, then calls `exit` */
} plait_program;

/* Defined by the instrumented program. */
extern const plait_program __plait_program;

/* What races with nothing: an access at the site, one under its call, or one to its variable. */
enum plait_tolerance {
    PLAIT_TOLERATE_ACCESS = 1,
    PLAIT_TOLERATE_CALLEES = 2,
    PLAIT_TOLERATE_VARIABLE = 4
};

typedef struct {
    plait_site site;
    unsigned flags;
} plait_tolerated_site;

/* Ends with site 0. Defined only by a program that tolerates some race, if only by annotation. */
extern const plait_tolerated_site __plait_tolerated_sites[];

/* ---- Terms: called only when an operand has one ---- */

enum plait_operator {
    PLAIT_ADD,
    PLAIT_SUB,
    PLAIT_MUL,
    PLAIT_UDIV, /* division, remainder and shifts follow a branch that excludes bad operands */
    PLAIT_SDIV,
    PLAIT_UREM,
    PLAIT_SREM,
    PLAIT_AND,
    PLAIT_OR,
    PLAIT_XOR,
    PLAIT_SHL,
    PLAIT_LSHR,
    PLAIT_ASHR,
    PLAIT_EQ, /* comparisons are one bit wide */
    PLAIT_NE,
    PLAIT_ULT,
    PLAIT_ULE,
    PLAIT_SLT,
    PLAIT_SLE
};

/* Both operands are `width` bits wide. GCC and Clang disagree on where an argument goes that comes
 * after a `plait_bits` on the stack, so the bits come last. */
plait_term __plait_binary(unsigned op, unsigned width, plait_term left_term, plait_term right_term,
                          plait_bits left, plait_bits right);
/* Truncates or extends from the term's own width, if that differs. */
plait_term __plait_resize(plait_term term, unsigned width, int is_signed);
/* The result of an uninterpreted function: floating point, or a pure call. `function` is any number
 * that names one mapping from arguments to results. */
plait_term __plait_apply(plait_site site, unsigned function, unsigned width, plait_bits result,
                         unsigned count, const plait_value* arguments);
/* The same for a function of the user's, which other arguments may crash. */
plait_term __plait_apply_foreign(plait_site site, unsigned function, unsigned width,
                                 plait_bits result, unsigned count, const plait_value* arguments);

/* ---- Control flow ---- */

/* How many branches with a term the running thread has taken. */
extern plait_u64 __plait_branches;

/* A branch whose one-bit condition has a term. Bit k of `exits` says that it helps to decide
 * whether the k-th enclosing loop of this function, counted from the innermost, is left. */
void __plait_branch(plait_site site, int taken, plait_term condition, unsigned exits);

/* A block with phis calls these if `__plait_branches` has changed since its immediate dominator was
 * left (or, if that lies in loops which the block is outside, since the outermost of them was
 * entered): first `merge`, then `phi` for each phi in a fixed order, with the incoming value.
 * Otherwise, and always in a loop header, a phi is a plain copy. */
void __plait_merge(plait_site site);
plait_term __plait_phi(unsigned width, plait_bits bits, plait_term term);

/* What leaves a loop, failures aside. A call does so by ending the thread or the program. */
enum plait_loop_exit { PLAIT_OWN_EXIT, PLAIT_NO_EXIT, PLAIT_EXIT_IN_CALL };

/* A loop has one entry edge, one header and one latch. */
void __plait_loop_enter(plait_site site, unsigned way_out);
/* In the header of a loop that may not end on its own. If `header` returns nonzero the loop is
 * cyclic, and one iteration stands for many: call `phi` for each header phi, and then `resume`. */
int __plait_loop_header(plait_site site);
void __plait_loop_resume(void);
/* On every edge out of `count` nested loops, before the target's phis. */
void __plait_loop_leave(unsigned count);
/* First at the latch of a loop that may go round in a circle: a digest of the new values of those
 * header phis that its branches and effects depend on. */
void __plait_loop_steering(plait_u64 digest);
/* At the latch, if the old and new value of some header phi differ and neither has a term. */
void __plait_loop_advance(void);
/* Otherwise `carry` for each header phi whose old or new value has a term, then `latch`. If that
 * returns nonzero the iteration was a stutter: go to the header and keep the old values and terms.
 */
void __plait_loop_carry(unsigned width, plait_value before, plait_value after);
int __plait_loop_latch(plait_site site);

/* Around every call of an instrumented function. `recursive`: the callee may get back to this site.
 */
void __plait_call_enter(plait_site site, int recursive);
void __plait_call_leave(void);
/* Replaces `call_enter`. A callee with a term counts as a branch, and the result is then a phi:
 * follow `call_leave` with `merge`, at a site of its own, and `phi`. */
plait_function* __plait_call_indirect(plait_site site, plait_value callee);

enum plait_failure {
    PLAIT_FAIL_ASSERTION,
    PLAIT_FAIL_CRASH,
    PLAIT_FAIL_UNINITIALIZED,
    PLAIT_FAIL_INVALID_ACCESS
};

/* The site's text is the message. */
__attribute__((noreturn)) void __plait_fail(plait_site site, unsigned failure);
__attribute__((noreturn)) void __plait_refuse(plait_site site);

/* ---- Memory: sizes are 1 to 16 bytes, and values eight times as wide ---- */

enum plait_order {
    PLAIT_PLAIN,
    PLAIT_RELAXED,
    PLAIT_ACQUIRE,
    PLAIT_RELEASE,
    PLAIT_ACQ_REL,
    PLAIT_SEQ_CST
};

enum plait_update {
    PLAIT_EXCHANGE,
    PLAIT_FETCH_ADD,
    PLAIT_FETCH_SUB,
    PLAIT_FETCH_AND,
    PLAIT_FETCH_OR,
    PLAIT_FETCH_XOR,
    PLAIT_FETCH_NAND,
    PLAIT_FETCH_SMIN,
    PLAIT_FETCH_SMAX,
    PLAIT_FETCH_UMIN,
    PLAIT_FETCH_UMAX
};

plait_value __plait_load(plait_site site, unsigned size, unsigned order, plait_value address);
void __plait_store(plait_site site, unsigned size, unsigned order, plait_value address,
                   plait_value value);
/* Returns the old value. */
plait_value __plait_update(plait_site site, unsigned size, unsigned order, unsigned update,
                           plait_value address, plait_value operand);
/* Returns one bit for success, and the old value through `found`. */
plait_value __plait_compare_exchange(plait_site site, unsigned size, unsigned order,
                                     unsigned failure_order, int weak, plait_value address,
                                     plait_value expected, plait_value desired, plait_value* found);
void __plait_fence(plait_site site, unsigned order);

/* Bit-fields: only the bits of `mask` need be defined, or are replaced. Neither hook shifts. */
plait_value __plait_load_bits(plait_site site, unsigned size, plait_value address, plait_bits mask);
void __plait_store_bits(plait_site site, unsigned size, plait_value address, plait_value value,
                        plait_bits mask);

/* Any number of bytes. A copy may overlap, and carries undefined bits along. */
void __plait_copy(plait_site site, plait_value target, plait_value source, plait_value size);
void __plait_fill(plait_site site, plait_value target, plait_value byte, plait_value size);

/* A local that lives in memory; its bytes start undefined. One that begins in a loop iteration ends
 * before the latch. Those still alive when their thread ends, end with it. */
plait_value __plait_local_begin(plait_site site, plait_value size, plait_u64 alignment);
void __plait_local_end(plait_site site, plait_value address);
/* The running thread's copy of a thread-local global. */
plait_u64 __plait_thread_local(unsigned global);

/* ---- Primitives of the library models ---- */

/* A call from a library model to an undefined function `__plait_NAME` becomes a call to the
 * runtime's
 * `__plait_native_NAME`, with no `call_enter`. The caller truncates the result's bits to the
 * declared type and resizes its term. */
typedef plait_value plait_native(plait_site site, unsigned count, const plait_value* arguments);

#ifdef __cplusplus
}
#endif

#endif
