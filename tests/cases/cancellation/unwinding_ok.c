// A request waits while it is disabled. Then the handlers and cleanup attributes run, newest first
// and not to be cancelled again; then the key destructors. The once routine counts as never run.
// expect: sc=verified tso=verified rc11=verified
// flags: -- -fexceptions
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t key;
static sem_t requested;
static int order;

static void note(void* digit) {
    usleep(1);
    order = 10 * order + (int)(long)digit;
}

static void note_variable(long* digit) {
    note((void*)*digit);
}

static void doze(void) {
    __attribute__((cleanup(note_variable))) long second = 2;
    sleep(1);
    assert(0);
}

static void finish(void) {
    note((void*)5);
}

static void* run(void* unused) {
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    pthread_setspecific(key, (void*)4);
    pthread_cleanup_push(note, (void*)3);
    sem_wait(&requested);
    note((void*)1);
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
    pthread_once(&once, doze);
    pthread_cleanup_pop(0);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_key_create(&key, note);
    sem_init(&requested, 0, 0);
    pthread_create(&thread, NULL, run, NULL);
    pthread_cancel(thread);
    sem_post(&requested);
    pthread_join(thread, NULL);
    pthread_once(&once, finish);
    assert(order == 12345);
}
