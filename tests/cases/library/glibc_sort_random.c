// Sorting, searching and random numbers.
// expect: sc=verified tso=verified rc11=verified
#define _GNU_SOURCE
#include <assert.h>
#include <stdlib.h>

enum { COUNT = 200 };

static int ascending(const void* left, const void* right) {
    return *(const int*)left - *(const int*)right;
}

static int directed(const void* left, const void* right, void* sign) {
    return ascending(left, right) * *(int*)sign;
}

static void sorting(void) {
    int numbers[COUNT];
    for (int i = 0; i < COUNT; i++) {
        numbers[i] = i * 37 % COUNT * 2;
    }
    qsort(numbers, COUNT, sizeof(int), ascending);
    for (int key = -1; key <= 2 * COUNT; key++) {
        int* found = bsearch(&key, numbers, COUNT, sizeof(int), ascending);
        assert(found == (key % 2 == 0 && key < 2 * COUNT ? &numbers[key / 2] : NULL));
    }
    qsort_r(numbers, 3, sizeof(int), directed, &(int){-1});
    qsort(numbers, 0, sizeof(int), ascending);
    assert(numbers[0] == 4 && numbers[2] == 0 && numbers[3] == 6);
}

static void random_numbers(void) {
    int first = rand();
    srand(1);
    assert(rand() == first && rand() != first);
    srand(2);
    assert(random() != first);
    unsigned seed = 5, twin = 5, residues = 0, private_residues = 0;
    for (int i = 0; i < COUNT; i++) {
        int number = rand_r(&seed);
        assert(number >= 0 && number == rand_r(&twin));
        private_residues |= 1 << number % 8;
        residues |= 1 << rand() % 8;
        double fraction = drand48();
        assert(fraction >= 0 && fraction < 1 && lrand48() >= 0);
    }
    assert(residues == 255 && private_residues == 255);
}

int main(void) {
    sorting();
    random_numbers();
}
