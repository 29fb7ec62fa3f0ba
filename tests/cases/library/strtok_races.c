// strtok keeps state that threads share.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <string.h>

static void* split(void* unused) {
    char text[] = "a";
    strtok(text, ","); // BUG
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, split, NULL);
    pthread_create(&threads[1], NULL, split, NULL);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}
