// The statuses and results of <threads.h>.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <threads.h>
#include <time.h>

static const struct timespec past;
static once_flag once = ONCE_FLAG_INIT;
static tss_t key;
static mtx_t lock;
static int destroyed;

static void destroy(void* value) {
    destroyed = *(int*)value;
}

static void set_up(void) {
    assert(tss_create(&key, destroy) == thrd_success);
}

static int stranger(void* value) {
    call_once(&once, set_up);
    assert(tss_set(key, value) == thrd_success && tss_get(key) == value);
    assert(mtx_trylock(&lock) == thrd_busy && mtx_timedlock(&lock, &past) == thrd_timedout);
    thrd_yield();
    thrd_exit(-3);
}

int main(void) {
    assert(mtx_init(&lock, mtx_timed | mtx_recursive) == thrd_success);
    assert(mtx_lock(&lock) == thrd_success && mtx_trylock(&lock) == thrd_success);
    mtx_unlock(&lock);
    thrd_t thread;
    int value = 5, result;
    assert(thrd_create(&thread, stranger, &value) == thrd_success);
    call_once(&once, set_up);
    assert(!thrd_equal(thread, thrd_current()) && !tss_get(key));
    assert(thrd_join(thread, &result) == thrd_success && result == -3 && destroyed == 5);
    cnd_t condition;
    assert(cnd_init(&condition) == thrd_success && cnd_broadcast(&condition) == thrd_success);
    assert(cnd_timedwait(&condition, &lock, &past) == thrd_timedout);
    cnd_destroy(&condition);
    mtx_unlock(&lock);
    mtx_destroy(&lock);
    tss_delete(key);
}
