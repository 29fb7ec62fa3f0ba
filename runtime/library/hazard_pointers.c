/* The hazard pointers of <genmc.h>. A retired block is freed as soon as nothing protects it, so an
 * access without protection is a use after free in some schedule. */
#include "model.h"

void free(void* block);

struct hazard {
    void* block;
};

/* A hidden cell for each block counts its protections, above a bit that says that it is retired.
 * From bit 32 on, the runtime counts how often the address has been reused. */
enum { RETIRED = 1, PROTECTION = 2, REUSES_SHIFT = 32 };

static void* cell_of(void* block) {
    return (void*)((unsigned long)block | 1UL << 60);
}

/* Lists keep marks in the low bits of their pointers. */
static void* unmarked(void* pointer) {
    return (void*)((unsigned long)pointer & -(unsigned long)PLAIT_MALLOC_ALIGNMENT);
}

struct hazard* __VERIFIER_hp_alloc(void) {
    return __plait_allocate(sizeof(struct hazard), PLAIT_MALLOC_ALIGNMENT,
                            PLAIT_ZEROED | PLAIT_NOT_FROM_MALLOC);
}

void __VERIFIER_hp_clear(struct hazard* hazard) {
    void* block = hazard->block;
    if (block) {
        hazard->block = NULL;
        if ((unsigned)CELL_ADD(cell_of(block), -(plait_word)PROTECTION,
                               PLAIT_UNFENCED | __ATOMIC_RELEASE) == RETIRED + PROTECTION) {
            __plait_cell_load(cell_of(block), PLAIT_UNFENCED | __ATOMIC_ACQUIRE);
            free(block);
        }
    }
}

void __VERIFIER_hp_free(struct hazard* hazard) {
    __VERIFIER_hp_clear(hazard);
    __plait_free(hazard, PLAIT_NOT_FROM_MALLOC);
}

/* A pointer that still leads to a retired block is returned unprotected, as with any hazard
 * pointers. One to a reused address may be from before that, so it is read again too. */
void* __plait_protect(struct hazard* hazard, void** source) {
    __VERIFIER_hp_clear(hazard);
    for (;;) {
        void* pointer = __atomic_load_n(source, __ATOMIC_ACQUIRE);
        void* block = unmarked(pointer);
        if (!block) {
            return pointer;
        }
        plait_word old =
            __plait_cell_add(cell_of(block), PLAIT_IF_CLEAR, RETIRED, PROTECTION, PLAIT_UNFENCED);
        if (!(old & RETIRED)) {
            hazard->block = block;
            if (old >> REUSES_SHIFT == 0) {
                return pointer;
            }
        }
        __plait_cell_load(cell_of(block), PLAIT_UNFENCED | __ATOMIC_ACQUIRE);
        if (__atomic_load_n(source, __ATOMIC_ACQUIRE) == pointer &&
            (__plait_cell_load(cell_of(block), PLAIT_UNFENCED) ^ old) >> REUSES_SHIFT == 0) {
            return pointer;
        }
        __VERIFIER_hp_clear(hazard);
    }
}

/* The second time is a double free. */
void __VERIFIER_hp_retire(void* block) {
    if (!block) {
        return;
    }
    unsigned old =
        __plait_cell_add(cell_of(block), PLAIT_IF_CLEAR, RETIRED, RETIRED, __ATOMIC_ACQ_REL);
    if ((old == 0) | (old & RETIRED)) {
        free(block);
    }
}
