#include "abi.h"

typedef int comparison(const void*, const void*, void*);

static int compare_plainly(const void* left, const void* right, void* compare) {
    return ((int (*)(const void*, const void*))compare)(left, right);
}

/* Shell sort: the addresses that it compares follow from loop counters alone, whatever the
 * comparisons said. */
static void sort(void* elements, size_t count, size_t size, comparison* compare, void* context) {
    char* spare = __plait_allocate(size, PLAIT_MALLOC_ALIGNMENT, PLAIT_NOT_FROM_MALLOC);
    /* glibc merges through a buffer, so it writes even the elements that stay where they are. */
    if (count > 1) {
        __builtin_memmove(elements, elements, count * size);
    }
    size_t gap = 1;
    while (gap < count / 9) {
        gap = 3 * gap + 1;
    }
    for (; gap > 0; gap /= 3) {
        for (size_t next = gap; next < count; next++) {
            for (size_t i = next; i >= gap; i -= gap) {
                char* later = (char*)elements + i * size;
                char* earlier = later - gap * size;
                if (compare(earlier, later, context) <= 0) {
                    break;
                }
                __builtin_memcpy(spare, earlier, size);
                __builtin_memcpy(earlier, later, size);
                __builtin_memcpy(later, spare, size);
            }
        }
    }
    __plait_free(spare, PLAIT_NOT_FROM_MALLOC);
}

void qsort_r(void* elements, size_t count, size_t size, comparison* compare, void* context) {
    sort(elements, count, size, compare, context);
}

void qsort(void* elements, size_t count, size_t size, int (*compare)(const void*, const void*)) {
    sort(elements, count, size, compare_plainly, (void*)compare);
}

void* bsearch(const void* key, const void* elements, size_t count, size_t size,
              int (*compare)(const void*, const void*)) {
    size_t low = 0;
    size_t high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        char* element = (char*)elements + middle * size;
        int order = compare(key, element);
        if (order == 0) {
            return element;
        }
        low = __plait_select(order > 0, middle + 1, low);
        high = __plait_select(order > 0, high, middle);
    }
    return NULL;
}
