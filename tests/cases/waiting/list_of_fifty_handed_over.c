// A list of fifty nodes is handed over and walked. No schedule changes its length.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

struct node {
    struct node* next;
};
static struct node* _Atomic head;

static void* build(void* unused) {
    struct node* list = NULL;
    for (int i = 0; i < 50; i++) {
        struct node* node = malloc(sizeof *node);
        node->next = list;
        list = node;
    }
    head = list;
    return unused;
}

static void* walk(void* unused) {
    int length = 0;
    for (struct node* node = head; node; node = node->next) {
        length++;
    }
    assert(length % 50 == 0);
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, build, NULL);
    pthread_create(&threads[1], NULL, walk, NULL);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
}
