/* Only one thread at a time has anything to do. */
#include "probe.h"

#include <pthread.h>
#include <sched.h>

static pthread_key_t keys[3];

static void settings(void) {
    pthread_t self = pthread_self();
    SHOW(pthread_equal(self, self) != 0);
    SHOW(pthread_join(self, NULL));
    SHOW(pthread_setname_np(self, "123456789012345"));
    SHOW(pthread_setname_np(self, "1234567890123456"));
    SHOW(pthread_atfork(NULL, NULL, NULL));
    pthread_testcancel();
    int old = -1;
    EACH_INT(value, -1, 1, 2, 0) {
        SHOW(pthread_setconcurrency(value));
        SHOW(pthread_getconcurrency());
        SHOW(pthread_setcancelstate(value, &old));
        SHOW(old);
        SHOW(pthread_setcanceltype(value, &old));
        SHOW(old);
    }
    /* Those that need no rights. */
    EACH_INT(policy, -1, SCHED_BATCH, 4, 6, SCHED_OTHER | SCHED_RESET_ON_FORK) {
        SHOW(pthread_setschedparam(self, policy, &(struct sched_param){0}));
        SHOW(pthread_setschedparam(self, policy, &(struct sched_param){1}));
    }
    SHOW(pthread_setschedparam(self, SCHED_FIFO, &(struct sched_param){0}));
    SHOW(pthread_setschedparam(self, SCHED_RR, &(struct sched_param){100}));
}

static void queries(void) {
    pthread_attr_t attributes;
    int value;
    SHOW(pthread_getattr_default_np(&attributes));
    SHOW(pthread_attr_getdetachstate(&attributes, &value), value);
    void* stack;
    size_t size;
    EACH_INT(wanted, PTHREAD_STACK_MIN - 1, PTHREAD_STACK_MIN) {
        SHOW(pthread_attr_setstack(&attributes, (void*)0x10000, wanted));
    }
    SHOW(pthread_attr_getstack(&attributes, &stack, &size), (char*)stack + size);
    SHOW(pthread_getattr_np(pthread_self(), &attributes) != 0);
    SHOW(pthread_attr_getdetachstate(&attributes, &value), value);
    struct sched_param parameter;
    SHOW(pthread_getschedparam(pthread_self(), &value, &parameter));
    SHOW(value + parameter.sched_priority);
    clockid_t clock;
    SHOW(pthread_getcpuclockid(pthread_self(), &clock));
    SHOW(clock_gettime(clock, &(struct timespec){0}));
}

static void affinity(void) {
    cpu_set_t set;
    EACH_INT(byte, 0, 0xff) {
        memset(&set, byte, sizeof set);
        SHOW(sched_setaffinity(0, sizeof set, &set));
        SHOW(sched_setaffinity(0, 0, &set));
        SHOW(sched_setaffinity(-1, sizeof set, &set));
        SHOW(pthread_setaffinity_np(pthread_self(), sizeof set, &set));
    }
}

static void destroy(void* value) {
    SHOW(value);
    for (int i = 0; i < 3; i++) {
        SHOW(pthread_getspecific(keys[i]));
    }
    pthread_setspecific(keys[1], (char*)value + 1);
}

static void key_numbers(void) {
    for (int i = 0; i < 3; i++) {
        SHOW(pthread_key_create(&keys[i], i == 1 ? destroy : NULL));
        SHOW(keys[i]);
        SHOW(pthread_getspecific(keys[i]));
        SHOW(pthread_setspecific(keys[i], (void*)-1L));
        SHOW(pthread_getspecific(keys[i]));
    }
    SHOW(pthread_key_delete(keys[0]));
    SHOW(pthread_key_create(&keys[0], NULL), keys[0]);
    SHOW(pthread_getspecific(keys[0]));
}

static void routine(void) {
    puts("the routine runs");
}

static void* set_keys(void* result) {
    for (long i = 0; i < 3; i++) {
        pthread_setspecific(keys[i], (void*)(10 * (i + 1)));
    }
    /* The new key must not get the old one's value to destroy. */
    pthread_key_delete(keys[2]);
    pthread_key_create(&keys[2], destroy);
    pthread_exit(result);
}

static void* do_nothing(void* result) {
    return result;
}

static void creation(void) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    cpu_set_t none;
    memset(&none, 0, sizeof none);
    SHOW(pthread_attr_setaffinity_np(&attributes, sizeof none, &none));
    SHOW(pthread_create(&thread, &attributes, do_nothing, NULL));
    SHOW(pthread_attr_setaffinity_np(&attributes, 0, &none));
    pthread_attr_setschedpolicy(&attributes, SCHED_FIFO);
    pthread_attr_setinheritsched(&attributes, PTHREAD_EXPLICIT_SCHED);
    SHOW(pthread_create(&thread, &attributes, do_nothing, NULL));
    pthread_attr_setinheritsched(&attributes, PTHREAD_INHERIT_SCHED);

    void* result;
    SHOW(pthread_create(&thread, &attributes, set_keys, (void*)-5L) ||
         pthread_join(thread, &result));
    SHOW(result);
    SHOW(pthread_create(&thread, NULL, do_nothing, NULL));
    SHOW(pthread_equal(thread, pthread_self()));
    SHOW(pthread_detach(thread));
}

int main(void) {
    queries();
    settings();
    affinity();
    key_numbers();
    pthread_once_t once = PTHREAD_ONCE_INIT;
    SHOW(pthread_once(&once, routine));
    SHOW(pthread_once(&once, routine));
    creation();
    end_probe();
}
