// On one schedule a null pointer is passed for a parameter that is declared nonnull.
// expect: sc=crash rc11=crash
#include <pthread.h>

static int cell;
static int* _Atomic published;

__attribute__((nonnull(2))) static void second(int* optional, int* required) {}

static void first(__attribute__((nonnull)) int* required, int* optional) {}

static void* publish(void* unused) {
    published = &cell;
    return unused;
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, publish, NULL);
    first(&cell, NULL);
    second(NULL, &cell);
    second(&cell, published);  // BUG
    pthread_join(other, NULL);
}
