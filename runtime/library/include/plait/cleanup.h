/* The record that pthread_cleanup_push keeps in its caller's frame. Under -fexceptions the front
 * end keeps one for each variable with a `cleanup` attribute. */
#pragma once

/* NOLINTBEGIN(readability-identifier-naming): a system header must use reserved names. */
struct __plait_cleanup {
    void (*__routine)(void*);
    void* __argument;
    union {
        struct __plait_cleanup* __older;
        unsigned long __index;
    };
};
/* NOLINTEND(readability-identifier-naming) */

void __plait_cleanup_push(struct __plait_cleanup*, void (*)(void*), void*);
void __plait_cleanup_pop(struct __plait_cleanup*, int);
/* At the end of the record, whether or not it has been popped. */
void __plait_cleanup_leave(struct __plait_cleanup*);
void __plait_run_cleanup_handlers(void);
