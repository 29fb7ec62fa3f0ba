// Neither an unused counter nor objects that end within an iteration make a spin loop unroll.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int phase;

static void* writer(void* unused) {
    phase = 1;
    phase = 2;
    return unused;
}

struct snapshot {
    int phase;
    int tries;
};

static struct snapshot take(void) {
    return (struct snapshot){.phase = phase};
}

static void reader(void) {
    unsigned long never_read = 0;
    for (;;) {
        const struct snapshot now = take();
        never_read++;
        if (now.phase == 2) break;
    }
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, writer, NULL);
    reader();
    pthread_join(other, NULL);
}
