// A lock whose word is plain, and which tells ThreadSanitizer what it is. A benign count and an
// annotated hand-over beside it.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <sanitizer/tsan_interface.h>

void AnnotateBenignRaceSized(const char*, int, const volatile void*, long, const char*);
void AnnotateHappensBefore(const char*, int, const volatile void*);
void AnnotateHappensAfter(const char*, int, const volatile void*);

static struct {
    int word, total, visits, message;
} box;
static int ready;

static void* work(void* sends) {
    box.visits++;
    __tsan_mutex_pre_lock(&box.word, 0);
    while (__atomic_exchange_n(&box.word, 1, __ATOMIC_RELAXED)) {
    }
    __tsan_mutex_post_lock(&box.word, 0, 0);
    box.total++;
    __tsan_mutex_pre_unlock(&box.word, 0);
    box.word = 0;
    __tsan_mutex_post_unlock(&box.word, 0);
    if (sends) {
        box.message = 1;
        AnnotateHappensBefore(__FILE__, __LINE__, &ready);
        __atomic_store_n(&ready, 1, __ATOMIC_RELAXED);
    } else if (__atomic_load_n(&ready, __ATOMIC_RELAXED)) {
        AnnotateHappensAfter(__FILE__, __LINE__, &ready);
        assert(box.message == 1);
    }
    return 0;
}

int main(void) {
    pthread_t thread;
    AnnotateBenignRaceSized(__FILE__, __LINE__, &box.visits, sizeof box.visits, "a statistic");
    pthread_create(&thread, 0, work, &box);
    work(0);
    pthread_join(thread, 0);
    assert(box.total == 2);
}
