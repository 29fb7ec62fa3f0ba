#include "primitives.h"

void* memcpy(void* target, const void* source, size_t size) {
    __builtin_memcpy(target, source, size);
    return target;
}

void* memmove(void* target, const void* source, size_t size) {
    __builtin_memmove(target, source, size);
    return target;
}

void* memset(void* target, int byte, size_t size) {
    __builtin_memset(target, byte, size);
    return target;
}

void* mempcpy(void* target, const void* source, size_t size) {
    __builtin_memcpy(target, source, size);
    return (char*)target + size;
}

void bcopy(const void* source, void* target, size_t size) {
    __builtin_memmove(target, source, size);
}

void bzero(void* target, size_t size) {
    __builtin_memset(target, 0, size);
}

void explicit_bzero(void* target, size_t size) {
    __builtin_memset(target, 0, size);
}

/* Both ranges must be readable whole, so it reads them whole and needs no branch. */
int memcmp(const void* left, const void* right, size_t size) {
    const unsigned char* left_bytes = left;
    const unsigned char* right_bytes = right;
    int order = 0;
    for (size_t i = 0; i < size; i++) {
        order = (int)__plait_select(order != 0, order, left_bytes[i] - right_bytes[i]);
    }
    return order;
}

int bcmp(const void* left, const void* right, size_t size) {
    return memcmp(left, right, size);
}

void* memchr(const void* memory, int byte, size_t size) {
    const unsigned char* bytes = memory;
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == (unsigned char)byte) {
            return (void*)(bytes + i);
        }
    }
    return NULL;
}

void* memrchr(const void* memory, int byte, size_t size) {
    const unsigned char* bytes = memory;
    for (size_t i = size; i > 0; i--) {
        if (bytes[i - 1] == (unsigned char)byte) {
            return (void*)(bytes + i - 1);
        }
    }
    return NULL;
}

void* memccpy(void* target, const void* source, int byte, size_t size) {
    const char* found = memchr(source, byte, size);
    if (found) {
        return mempcpy(target, source, found + 1 - (const char*)source);
    }
    __builtin_memcpy(target, source, size);
    return NULL;
}

void* memmem(const void* memory, size_t size, const void* part, size_t part_size) {
    for (size_t i = 0; i + part_size <= size; i++) {
        if (memcmp((const char*)memory + i, part, part_size) == 0) {
            return (char*)memory + i;
        }
    }
    return NULL;
}
