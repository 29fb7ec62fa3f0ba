#include "model.h"

static void* checked(void* block) {
    if (!block) {
        __plait_errno = PLAIT_ENOMEM;
    }
    return block;
}

/* A product that overflows becomes a size that no allocation can have. */
static size_t array_size(size_t count, size_t size) {
    plait_word product = (plait_word)count * size;
    return __plait_select(product >> 64 != 0, ~0UL, (size_t)product);
}

static _Bool is_power_of_two(size_t number) {
    return (number != 0) & ((number & (number - 1)) == 0);
}

static void* allocate_aligned(size_t alignment, size_t size) {
    return __plait_allocate(
        size, alignment < PLAIT_MALLOC_ALIGNMENT ? PLAIT_MALLOC_ALIGNMENT : alignment, 0);
}

void* malloc(size_t size) {
    return checked(__plait_allocate(size, PLAIT_MALLOC_ALIGNMENT, 0));
}

void* calloc(size_t count, size_t size) {
    return checked(__plait_allocate(array_size(count, size), PLAIT_MALLOC_ALIGNMENT, PLAIT_ZEROED));
}

void free(void* block) {
    if (block) {
        __plait_free(block, 0);
    }
}

/* The block always moves, so that every use of the old pointer is found. */
void* realloc(void* block, size_t size) {
    if (!block) {
        return malloc(size);
    }
    if (size == 0) {
        __plait_free(block, 0);
        return NULL;
    }
    size_t old_size = __plait_block_size(block);
    void* moved = malloc(size);
    if (moved) {
        __builtin_memcpy(moved, block, __plait_select(size < old_size, size, old_size));
        __plait_free(block, 0);
    }
    return moved;
}

void* reallocarray(void* block, size_t count, size_t size) {
    return realloc(block, array_size(count, size));
}

static void* allocate_if_valid(size_t alignment, size_t size) {
    if (!is_power_of_two(alignment)) {
        __plait_errno = PLAIT_EINVAL;
        return NULL;
    }
    return checked(allocate_aligned(alignment, size));
}

void* aligned_alloc(size_t alignment, size_t size) {
    return allocate_if_valid(alignment, size);
}

/* It rounds the alignment up to a power of two. */
void* memalign(size_t alignment, size_t size) {
    if (alignment <= PLAIT_MALLOC_ALIGNMENT) {
        return checked(allocate_aligned(alignment, size));
    }
    return allocate_if_valid(2UL << (63 - __builtin_clzl(alignment - 1)), size);
}

void* valloc(size_t size) {
    return allocate_if_valid(PLAIT_PAGE_SIZE, size);
}

void* pvalloc(size_t size) {
    size_t rounded = (size + PLAIT_PAGE_SIZE - 1) & -(size_t)PLAIT_PAGE_SIZE;
    return valloc(rounded < size ? size : rounded);
}

/* The step checks that no schedule has freed the block. */
STAND_IN("A block has no more usable bytes than were asked for.")
size_t malloc_usable_size(void* block) {
    if (!block) {
        return 0;
    }
    size_t size = __plait_block_size(block);
    __plait_cell_add(block, PLAIT_IF_CLEAR, 0, 0, PLAIT_HOSTED | PLAIT_UNFENCED);
    return size;
}

#define TUNING STAND_IN("The allocator accepts every setting, and has no memory to give back.")

TUNING int mallopt(void) {
    return 1;
}

TUNING int malloc_trim(void) {
    return 0;
}

int posix_memalign(void** result, size_t alignment, size_t size) {
    if (!is_power_of_two(alignment) || alignment < sizeof(void*)) {
        return PLAIT_EINVAL;
    }
    void* block = checked(allocate_aligned(alignment, size));
    if (!block) {
        return PLAIT_ENOMEM;
    }
    *result = block;
    return 0;
}
