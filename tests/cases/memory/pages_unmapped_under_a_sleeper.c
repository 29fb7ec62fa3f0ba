// A woken thread still uses its condition variable, whose page is gone though the mapping is not.
// expect: sc=use-after-free tso=use-after-free rc11=use-after-free
#include <pthread.h>
#include <sys/mman.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t* condition;
static int is_done;

static void* await_end(void* unused) {
    pthread_mutex_lock(&mutex);
    while (!is_done) {
        pthread_cond_wait(condition, &mutex); // BUG
    }
    pthread_mutex_unlock(&mutex);
    return unused;
}

int main(void) {
    condition = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_cond_init(condition, 0);
    pthread_t thread;
    pthread_create(&thread, 0, await_end, 0);
    pthread_mutex_lock(&mutex);
    is_done = 1;
    pthread_cond_signal(condition);
    munmap(condition, 4096);
    pthread_mutex_unlock(&mutex);
    pthread_join(thread, 0);
}
