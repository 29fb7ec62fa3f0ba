// printf reads its string while another thread writes it.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdio.h>

static char name[4] = "ab";

static void* edit(void* unused) {
    name[1] = 'c';
    return unused;
}

int main(void) {
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, edit, NULL);
    printf("%s\n", name); // BUG
    pthread_join(threads[0], NULL);
}
