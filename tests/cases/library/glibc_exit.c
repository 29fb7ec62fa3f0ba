// Exit handlers run newest first, then destructors; a handler can add another.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <stdlib.h>

static int order;

static void first(void) {
    order = order * 10 + 1;
}
static void added(void) {
    order = order * 10 + 3;
}

static void second(int status, void* argument) {
    assert(status == 0 && argument == &order);
    order = order * 10 + 2;
    atexit(added);
}

static void never(void) {
    abort();
}

__attribute__((destructor)) static void last(void) {
    assert(order == 231);
}

int main(void) {
    atexit(first);
    on_exit(second, &order);
    at_quick_exit(never);
}
