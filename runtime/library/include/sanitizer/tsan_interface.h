/* The annotations for ThreadSanitizer that plait honours, for a program that is checked with
 * -fsanitize=thread where that sanitizer is not installed. */
#ifndef SANITIZER_TSAN_INTERFACE_H
#define SANITIZER_TSAN_INTERFACE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    __tsan_mutex_linker_init = 1 << 0,
    __tsan_mutex_write_reentrant = 1 << 1,
    __tsan_mutex_read_reentrant = 1 << 2,
    __tsan_mutex_read_lock = 1 << 3,
    __tsan_mutex_try_lock = 1 << 4,
    __tsan_mutex_try_lock_failed = 1 << 5,
    __tsan_mutex_recursive_lock = 1 << 6,
    __tsan_mutex_recursive_unlock = 1 << 7,
    __tsan_mutex_not_static = 1 << 8,
    __tsan_mutex_try_read_lock = __tsan_mutex_read_lock | __tsan_mutex_try_lock,
    __tsan_mutex_try_read_lock_failed = __tsan_mutex_try_read_lock | __tsan_mutex_try_lock_failed
};

void __tsan_acquire(void* address);
void __tsan_release(void* address);

void __tsan_mutex_create(void* lock, unsigned flags);
void __tsan_mutex_destroy(void* lock, unsigned flags);
void __tsan_mutex_pre_lock(void* lock, unsigned flags);
void __tsan_mutex_post_lock(void* lock, unsigned flags, int levels);
int __tsan_mutex_pre_unlock(void* lock, unsigned flags);
void __tsan_mutex_post_unlock(void* lock, unsigned flags);
void __tsan_mutex_pre_signal(void* lock, unsigned flags);
void __tsan_mutex_post_signal(void* lock, unsigned flags);
void __tsan_mutex_pre_divert(void* lock, unsigned flags);
void __tsan_mutex_post_divert(void* lock, unsigned flags);
void __tsan_check_no_mutexes_held(void);

void* __tsan_external_register_tag(const char* object_type);
void __tsan_external_register_header(void* tag, const char* header);
void __tsan_external_assign_tag(void* address, void* tag);
void __tsan_external_read(void* address, void* caller, void* tag);
void __tsan_external_write(void* address, void* caller, void* tag);

void __tsan_flush_memory(void);

#ifdef __cplusplus
}
#endif

#endif
