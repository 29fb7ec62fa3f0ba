// A once routine that ends its thread counts as never run.
// expect: sc=verified rc11=verified
#include <pthread.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static int attempts;

static void set_up(void) {
    if (attempts++ == 0) {
        pthread_exit(NULL);
    }
}

static void* use(void* unused) {
    pthread_once(&once, set_up);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, use, NULL);
    pthread_join(thread, NULL);
    use(NULL);
    return 0;
}
