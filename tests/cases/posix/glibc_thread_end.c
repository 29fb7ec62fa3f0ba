// Cleanup handlers run newest first, then key destructors, for up to four rounds.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>

static pthread_key_t stubborn, deleted, plain;
static long order;

static void note(void* digit) {
    order = order * 10 + (long)digit;
}

static void note_and_set_again(void* digit) {
    assert(!pthread_getspecific(stubborn));
    note(digit);
    pthread_setspecific(stubborn, digit);
}

static void* work(void* unused) {
    assert(!pthread_getspecific(plain));
    pthread_setspecific(plain, &order);
    pthread_setspecific(stubborn, (void*)4);
    pthread_setspecific(deleted, (void*)9);
    pthread_key_delete(deleted);
    pthread_cleanup_push(note, (void*)3);
    pthread_cleanup_push(note, (void*)2);
    pthread_cleanup_push(note, (void*)8);
    pthread_cleanup_pop(0);
    pthread_cleanup_push(note, (void*)1);
    pthread_cleanup_pop(1);
    pthread_exit(NULL);
    pthread_cleanup_pop(0);
    pthread_cleanup_pop(0);
    return unused;
}

int main(void) {
    pthread_key_create(&stubborn, note_and_set_again);
    pthread_key_create(&deleted, note);
    pthread_key_create(&plain, NULL);
    pthread_setspecific(plain, &plain);
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, work, NULL);
    pthread_join(threads[0], NULL);
    assert(order == 1234444 && pthread_getspecific(plain) == &plain);
}
