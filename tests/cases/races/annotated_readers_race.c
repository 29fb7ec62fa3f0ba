// Annotations order a reader after writers, but not after other readers. The benign member does not
// cover its neighbour.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <sanitizer/tsan_interface.h>
#include <stdlib.h>

void AnnotateBenignRaceSized(const char*, int, const volatile void*, long, const char*);

struct box {
    int visits, total;
};
static int turn;

static void read_section(struct box* box) {
    AnnotateBenignRaceSized(__FILE__, __LINE__, &box->visits, sizeof box->visits, "a statistic");
    __tsan_mutex_pre_lock(box, __tsan_mutex_read_lock);
    __tsan_mutex_post_lock(box, __tsan_mutex_read_lock, 0);
    box->visits++;
    box->total++;  // BUG
    __tsan_mutex_pre_unlock(box, __tsan_mutex_read_lock);
    __tsan_mutex_post_unlock(box, __tsan_mutex_read_lock);
}

static void* first(void* box) {
    read_section(box);
    __atomic_store_n(&turn, 1, __ATOMIC_RELAXED);
    return 0;
}

int main(void) {
    pthread_t thread;
    struct box* box = calloc(1, sizeof *box);
    pthread_create(&thread, 0, first, box);
    if (__atomic_load_n(&turn, __ATOMIC_RELAXED)) {
        read_section(box);
    }
    pthread_join(thread, 0);
}
