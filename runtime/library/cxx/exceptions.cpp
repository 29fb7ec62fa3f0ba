// Throwing and catching, as the Itanium C++ ABI names them. The front end does the unwinding.
#include "exceptions.hpp"

#include <exception>
#include <typeinfo>

#include "type_info.hpp"

namespace {

/// Lies right before the thrown object.
struct alignas(16) Header {
    const std::type_info* type;
    void (*destructor)(void*);
    int references;
};

/// One throw of an object, until its handler ends. Threads may throw the same object at once, so
/// each rethrow is a flight of its own.
struct Flight {
    void* object;
    /// What the handler's parameter is initialised from.
    void* adjusted;
    /// The flight of the enclosing handler.
    Flight* outer;
};

thread_local Flight* caught;
thread_local int uncaught;

Header& header_of(void* object) {
    return static_cast<Header*>(object)[-1];
}

void retain(void* object) {
    __atomic_fetch_add(&header_of(object).references, 1, __ATOMIC_ACQ_REL);
}

void release(void* object) {
    Header& header = header_of(object);
    if (__atomic_sub_fetch(&header.references, 1, __ATOMIC_ACQ_REL) == 0) {
        if (header.destructor != nullptr) {
            header.destructor(object);
        }
        __plait_free(&header, PLAIT_NOT_FROM_MALLOC);
    }
}

[[noreturn]] void launch(void* object) {
    auto* flight = static_cast<Flight*>(
        __plait_allocate(sizeof(Flight), alignof(Flight), PLAIT_NOT_FROM_MALLOC));
    flight->object = flight->adjusted = object;
    retain(object);
    ++uncaught;
    __plait_note_throw();
    __plait_unwind(flight);
}

std::terminate_handler installed_handler;

}  // namespace

void plait::cxx::fail_with_caught(const char* message) noexcept {
    void* object = caught->object;
    const std::type_info& type = *header_of(object).type;
    __plait_fail_at_throw(message, type.name(),
                          catches(typeid(std::exception), type, object)
                              ? static_cast<std::exception*>(object)->what()
                              : "");
}

namespace __cxxabiv1 {

extern "C" {

void* __cxa_allocate_exception(std::size_t size) noexcept {
    return static_cast<Header*>(
               __plait_allocate(sizeof(Header) + size, alignof(Header), PLAIT_NOT_FROM_MALLOC)) +
           1;
}

void __cxa_free_exception(void* object) noexcept {
    __plait_free(&header_of(object), PLAIT_NOT_FROM_MALLOC);
}

__cxa_refcounted_exception* __cxa_init_primary_exception(void* object, std::type_info* type,
                                                         void (*destructor)(void*)) noexcept {
    Header& header = header_of(object);
    header.type = type;
    header.destructor = destructor;
    header.references = 0;
    return reinterpret_cast<__cxa_refcounted_exception*>(&header);
}

void __cxa_throw(void* object, std::type_info* type, void (*destructor)(void*)) {
    __cxa_init_primary_exception(object, type, destructor);
    launch(object);
}

void __cxa_rethrow() {
    if (caught == nullptr) {
        __plait_violation(PLAIT_CRASH, "`throw;` has no exception to throw again");
    }
    launch(caught->object);
}

bool __plait_catches(Flight* flight, const std::type_info* type) noexcept {
    void* object = flight->object;
    if (!plait::cxx::catches(*type, *header_of(object).type, object)) {
        return false;
    }
    flight->adjusted = object;
    return true;
}

void* __cxa_get_exception_ptr(Flight* flight) noexcept {
    return flight->adjusted;
}

void* __cxa_begin_catch(Flight* flight) noexcept {
    flight->outer = caught;
    caught = flight;
    --uncaught;
    return flight->adjusted;
}

void __cxa_end_catch() {
    Flight* flight = caught;
    void* object = flight->object;
    caught = flight->outer;
    __plait_free(flight, PLAIT_NOT_FROM_MALLOC);
    release(object);
}

const std::type_info* __cxa_current_exception_type() noexcept {
    return caught == nullptr ? nullptr : header_of(caught->object).type;
}

void __plait_uncaught(Flight* flight) noexcept {
    __cxa_begin_catch(flight);
    plait::cxx::fail_with_caught("nothing catches an exception");
}

void __cxa_call_unexpected(Flight* flight) {
    __cxa_begin_catch(flight);
    plait::cxx::fail_with_caught("an exception specification does not allow an exception");
}

void __cxa_pure_virtual() {
    __plait_violation(PLAIT_CRASH, "a pure virtual function is called");
}

void __cxa_deleted_virtual() {
    __plait_violation(PLAIT_CRASH, "a deleted virtual function is called");
}
}

}  // namespace __cxxabiv1

namespace std {

// As for abort, no handler can make it less of a violation.
void terminate() noexcept {
    if (caught != nullptr) {
        plait::cxx::fail_with_caught(
            "a noexcept function or std::terminate ends the program with an exception");
    }
    __plait_violation(PLAIT_CRASH, "std::terminate is called");
}

terminate_handler set_terminate(terminate_handler handler) noexcept {
    return __atomic_exchange_n(&installed_handler, handler, __ATOMIC_ACQ_REL);
}

terminate_handler get_terminate() noexcept {
    return __atomic_load_n(&installed_handler, __ATOMIC_ACQUIRE);
}

int uncaught_exceptions() noexcept {
    return uncaught;
}

bool uncaught_exception() noexcept {
    return uncaught > 0;
}

exception_ptr current_exception() noexcept {
    return caught == nullptr ? exception_ptr() : exception_ptr(caught->object);
}

void rethrow_exception(exception_ptr pointer) {
    if (!pointer) {
        __plait_violation(PLAIT_CRASH, "a null std::exception_ptr is thrown");
    }
    launch(pointer._M_exception_object);
}

exception_ptr::exception_ptr(void* object) noexcept : _M_exception_object(object) {
    retain(object);
}

void exception_ptr::_M_addref() noexcept {
    retain(_M_exception_object);
}

void exception_ptr::_M_release() noexcept {
    release(_M_exception_object);
}

const type_info* exception_ptr::__cxa_exception_type() const noexcept {
    return header_of(_M_exception_object).type;
}

nested_exception::~nested_exception() noexcept = default;

}  // namespace std
