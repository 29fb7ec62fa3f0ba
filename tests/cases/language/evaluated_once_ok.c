// What initialisers and variably modified types evaluate, and how often, as GCC has it.
// expect: sc=verified rc11=verified
#include <assert.h>

struct pair {
    int low, high;
};

static int calls;
static int* const literal = (int[]){0};
static int* same_literal = literal;

static int next(void) {
    return ++calls;
}

static struct pair next_pair(void) {
    return (struct pair){next(), 0};
}

static int read_length(const int* length) {
    return *length;
}

static int first_of(int length, int values[length]) {
    return values[0];
}

int main(void) {
    int numbers[3] = {[0 ... 2] = next()};
    struct pair pairs[2] = {[0 ... 1] = next_pair()};
    assert(calls == 2 && numbers[2] == 1 && pairs[1].low == 2);
    assert(same_literal == literal);

    int length = 2, row = 0, grid[3][length];
    __typeof__(grid[row++]) copy;
    int(*rows)[read_length(&length)] = grid;
    assert(row == 1 && sizeof copy == sizeof *rows);
    assert(first_of(-1, numbers) == 1);
    assert(!__atomic_is_lock_free(length, (void*)7) && __atomic_is_lock_free(length, (void*)6));
}
