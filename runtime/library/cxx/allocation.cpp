// All forms of new and delete. A block remembers the form that made it, and the runtime checks that
// the same form frees it.
#include <cstdlib>
#include <new>

#include "model.hpp"

// The front end makes these constant.
extern "C" {
bool __plait_program_defines__Znwm();
bool __plait_program_defines__Znam();
bool __plait_program_defines__ZdlPv();
bool __plait_program_defines__ZdaPv();
bool __plait_program_defines__ZnwmSt11align_val_t();
bool __plait_program_defines__ZnamSt11align_val_t();
bool __plait_program_defines__ZdlPvSt11align_val_t();
bool __plait_program_defines__ZdaPvSt11align_val_t();
}

// A program that replaces some forms expects the others to call those, or malloc and free.
#define FORMS_ARE_REPLACED                                                   \
    (__plait_program_defines__Znwm() || __plait_program_defines__Znam() ||   \
     __plait_program_defines__ZdlPv() || __plait_program_defines__ZdaPv() || \
     __plait_program_defines__ZnwmSt11align_val_t() ||                       \
     __plait_program_defines__ZnamSt11align_val_t() ||                       \
     __plait_program_defines__ZdlPvSt11align_val_t() ||                      \
     __plait_program_defines__ZdaPvSt11align_val_t())

namespace {

using std::align_val_t;
using std::nothrow_t;

constexpr size_t usual_alignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
constexpr int single = PLAIT_FROM_NEW;
constexpr int array = PLAIT_FROM_NEW | PLAIT_ARRAY;
constexpr int aligned = PLAIT_OVER_ALIGNED;

std::new_handler installed_handler;

void* allocate(size_t size, size_t alignment, int form) {
    for (;;) {
        if (void* block = !FORMS_ARE_REPLACED     ? __plait_allocate(size, alignment, form)
                          : (form & aligned) != 0 ? std::aligned_alloc(alignment, size)
                                                  : std::malloc(size)) {
            return block;
        }
        const std::new_handler handler = std::get_new_handler();
        if (handler == nullptr) {
            throw std::bad_alloc();
        }
        handler();
    }
}

/// A size of 0 is not checked.
void release(void* block, int form, size_t size = 0) {
    if (FORMS_ARE_REPLACED) {
        std::free(block);
    } else if (block != nullptr) {
        __plait_free_sized(block, form, size);
    }
}

}  // namespace

#define OR_NULL(call)   \
    try {               \
        return call;    \
    } catch (...) {     \
        return nullptr; \
    }

void* operator new(size_t size) {
    return allocate(size, usual_alignment, single);
}

void* operator new(size_t size, align_val_t alignment) {
    return allocate(size, static_cast<size_t>(alignment), single | aligned);
}

void* operator new[](size_t size) {
    return FORMS_ARE_REPLACED ? operator new(size) : allocate(size, usual_alignment, array);
}

void* operator new[](size_t size, align_val_t alignment) {
    return FORMS_ARE_REPLACED ? operator new(size, alignment)
                              : allocate(size, static_cast<size_t>(alignment), array | aligned);
}

void* operator new(size_t size, const nothrow_t&) noexcept {
    OR_NULL(operator new(size))
}

void* operator new(size_t size, align_val_t alignment, const nothrow_t&) noexcept {
    OR_NULL(operator new(size, alignment))
}

void* operator new[](size_t size, const nothrow_t&) noexcept {
    OR_NULL(operator new[](size))
}

void* operator new[](size_t size, align_val_t alignment, const nothrow_t&) noexcept {
    OR_NULL(operator new[](size, alignment))
}

void operator delete(void* block) noexcept {
    release(block, single);
}

void operator delete(void* block, align_val_t) noexcept {
    release(block, single | aligned);
}

void operator delete[](void* block) noexcept {
    FORMS_ARE_REPLACED ? operator delete(block) : release(block, array);
}

void operator delete[](void* block, align_val_t alignment) noexcept {
    FORMS_ARE_REPLACED ? operator delete(block, alignment) : release(block, array | aligned);
}

void operator delete(void* block, size_t size) noexcept {
    FORMS_ARE_REPLACED ? operator delete(block) : release(block, single, size);
}

void operator delete(void* block, size_t size, align_val_t alignment) noexcept {
    FORMS_ARE_REPLACED ? operator delete(block, alignment) : release(block, single | aligned, size);
}

void operator delete[](void* block, size_t size) noexcept {
    FORMS_ARE_REPLACED ? operator delete[](block) : release(block, array, size);
}

void operator delete[](void* block, size_t size, align_val_t alignment) noexcept {
    FORMS_ARE_REPLACED ? operator delete[](block, alignment)
                       : release(block, array | aligned, size);
}

void operator delete(void* block, const nothrow_t&) noexcept {
    operator delete(block);
}

void operator delete(void* block, align_val_t alignment, const nothrow_t&) noexcept {
    operator delete(block, alignment);
}

void operator delete[](void* block, const nothrow_t&) noexcept {
    operator delete[](block);
}

void operator delete[](void* block, align_val_t alignment, const nothrow_t&) noexcept {
    operator delete[](block, alignment);
}

namespace std {

const nothrow_t nothrow{};

new_handler set_new_handler(new_handler handler) noexcept {
    return __atomic_exchange_n(&installed_handler, handler, __ATOMIC_ACQ_REL);
}

new_handler get_new_handler() noexcept {
    return __atomic_load_n(&installed_handler, __ATOMIC_ACQUIRE);
}

}  // namespace std
