/* The models behind <atomic>'s waiting, <latch>, <barrier>, <semaphore> and <future>. Each keeps
 * its state in the hidden cells of `__object`. */
#pragma once
#pragma GCC system_header

#ifdef __cplusplus
#define __PLAIT_NOEXCEPT noexcept
extern "C" {
#else
#define __PLAIT_NOEXCEPT
#endif

/* A waiter registers, looks at the value once more, and then either withdraws or sleeps. */
void __plait_atomic_register(const volatile void* __object) __PLAIT_NOEXCEPT;
void __plait_atomic_withdraw(const volatile void* __object) __PLAIT_NOEXCEPT;
void __plait_atomic_sleep(const volatile void* __object) __PLAIT_NOEXCEPT;
void __plait_atomic_notify_one(const volatile void* __object) __PLAIT_NOEXCEPT;
void __plait_atomic_notify_all(const volatile void* __object) __PLAIT_NOEXCEPT;

/* A gate is shut until it is opened, and whoever finds it open happens after that. */
void __plait_gate_shut(const void* __object) __PLAIT_NOEXCEPT;
void __plait_gate_open(const void* __object) __PLAIT_NOEXCEPT;
int __plait_gate_is_open(const void* __object) __PLAIT_NOEXCEPT;
void __plait_gate_wait(const void* __object) __PLAIT_NOEXCEPT;
/* Opens the gate once the counts add up to `__expected`. */
void __plait_gate_count(const void* __object, long __count, long __expected) __PLAIT_NOEXCEPT;

void __plait_semaphore_begin(void* __object, long __count) __PLAIT_NOEXCEPT;
void __plait_semaphore_release(void* __object, long __count) __PLAIT_NOEXCEPT;
void __plait_semaphore_acquire(void* __object) __PLAIT_NOEXCEPT;
int __plait_semaphore_try_acquire(void* __object) __PLAIT_NOEXCEPT;

/* Whether the program only ever calls `arrive_and_wait`, which `__plait_phase_meet` then does. */
int __plait_phases_are_whole(void) __PLAIT_NOEXCEPT;
/* Returns true in any one thread. A phase with a completion takes meetings 0 and 1. */
int __plait_phase_meet(void* __object, int __meeting, long __expected) __PLAIT_NOEXCEPT;
/* Does nothing, but `__plait_phases_are_whole` asks whether the program mentions it. */
void __plait_phase_split(void) __PLAIT_NOEXCEPT;

enum { __PLAIT_ODD_PHASE = 1, __PLAIT_LAST_ARRIVAL = 2 };

void __plait_phase_begin(void* __object, long __expected) __PLAIT_NOEXCEPT;
/* Returns those flags. The last to arrive must complete the phase. */
int __plait_phase_arrive(void* __object, long __count, long __dropped) __PLAIT_NOEXCEPT;
void __plait_phase_complete(void* __object) __PLAIT_NOEXCEPT;
void __plait_phase_wait(const void* __object, int __arrival) __PLAIT_NOEXCEPT;

#ifdef __cplusplus
}
#endif
