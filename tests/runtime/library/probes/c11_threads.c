/* Only one thread at a time has anything to do. */
#include "probe.h"

#include <threads.h>

static void mutex_of_type(int type) {
    mtx_t mutex;
    SHOW(mtx_init(&mutex, type));
    SHOW(mtx_lock(&mutex));
    int status;
    SHOW(status = mtx_trylock(&mutex));
    SHOW(status || mtx_unlock(&mutex));
    EACH_DEADLINE(deadline) {
        SHOW(status = mtx_timedlock(&mutex, &deadline));
        SHOW(status || mtx_unlock(&mutex));
    }
    SHOW(mtx_unlock(&mutex));
    mtx_destroy(&mutex);
}

static void routine(void) {
    puts("the routine runs");
}

static mtx_t lock;
static cnd_t changed;
static int done;

static int finish(void* unused) {
    mtx_lock(&lock);
    done = 1;
    cnd_signal(&changed);
    mtx_unlock(&lock);
    thrd_exit(-3);
}

static int do_nothing(void* unused) {
    return 0;
}

int main(void) {
    EACH_INT(type, mtx_plain, mtx_recursive, mtx_timed, mtx_timed | mtx_recursive, 5, -1) {
        mutex_of_type(type);
    }
    once_flag once = ONCE_FLAG_INIT;
    call_once(&once, routine);
    call_once(&once, routine);
    tss_t key;
    SHOW(tss_create(&key, NULL));
    SHOW(key);
    SHOW(tss_set(key, (void*)4));
    SHOW(tss_get(key));
    tss_delete(key);
    SHOW(thrd_join(thrd_current(), NULL));
    thrd_yield();

    mtx_init(&lock, mtx_plain);
    SHOW(cnd_init(&changed));
    SHOW(cnd_signal(&changed));
    SHOW(cnd_broadcast(&changed));
    mtx_lock(&lock);
    EACH_DEADLINE(deadline) {
        SHOW(cnd_timedwait(&changed, &lock, &deadline));
    }
    thrd_t thread;
    SHOW(thrd_create(&thread, finish, NULL));
    SHOW(thrd_equal(thread, thrd_current()));
    int status = -1;
    while (!done) {
        status = cnd_wait(&changed, &lock);
    }
    SHOW(status);
    mtx_unlock(&lock);
    SHOW(thrd_join(thread, &status));
    SHOW(status);
    cnd_destroy(&changed);
    SHOW(thrd_create(&thread, do_nothing, NULL) || thrd_detach(thread));
    end_probe();
}
