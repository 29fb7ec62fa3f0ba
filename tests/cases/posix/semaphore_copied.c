// A copy of a semaphore is no semaphore.
// expect: sc=lock-misuse rc11=lock-misuse
#include <semaphore.h>

int main(void) {
    sem_t original;
    sem_init(&original, 0, 1);
    sem_t copy = original;
    sem_trywait(&copy); // BUG
}
