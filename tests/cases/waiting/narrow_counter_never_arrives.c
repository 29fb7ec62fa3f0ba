// The counter wraps before its limit, so the loop's exit is one in name only.
// expect: sc=livelock rc11=livelock
#include <pthread.h>

static int table[256];

static void* clear(void* unused) {
    for (unsigned char index = 0; index < 256; index++) {
        table[0] = 0;
    }
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, clear, NULL);
    pthread_join(thread, NULL);
}
