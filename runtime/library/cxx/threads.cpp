// std::thread, on the models of POSIX threads.
#include <pthread.h>
#include <sys/sysinfo.h>

#include <cerrno>
#include <exception>
#include <system_error>
#include <thread>

#include "exceptions.hpp"

extern "C" {

void __plait_spawn(pthread_t* handle, bool detached, void (*body)(void*, void*), void* routine,
                   void* argument) noexcept;
[[noreturn]] void __plait_finish_thread(void* result) noexcept;

// With this 0, the counts of shared_ptr are always atomic.
extern const char plait_single_threaded __asm__("__libc_single_threaded");
const char plait_single_threaded = 0;
}

namespace {

void run_thread(void* untyped, void*) {
    auto* state = static_cast<std::thread::_State*>(untyped);
    try {
        state->_M_run();
    } catch (...) {
        plait::cxx::fail_with_caught("nothing catches an exception");
    }
    delete state;
    __plait_finish_thread(nullptr);
}

pthread_t joinable_handle(std::thread& thread) {
    const pthread_t handle = thread._M_id._M_thread;
    if (handle == 0) {
        std::__throw_system_error(EINVAL);
    }
    return handle;
}

}  // namespace

namespace std {

thread::_State::~_State() = default;

void thread::_M_start_thread(_State_ptr state, void (*)()) {
    __plait_spawn(&_M_id._M_thread, false, run_thread, state.release(), nullptr);
}

void thread::join() {
    const pthread_t handle = joinable_handle(*this);
    if (handle == pthread_self()) {
        __throw_system_error(EDEADLK);
    }
    pthread_join(handle, nullptr);
    _M_id._M_thread = 0;
}

void thread::detach() {
    pthread_detach(joinable_handle(*this));
    _M_id._M_thread = 0;
}

unsigned thread::hardware_concurrency() noexcept {
    return get_nprocs();
}

void __joinable_thread_ends() noexcept {
    if (uncaught_exceptions() > 0) {
        __plait_violation(PLAIT_CRASH, "an exception destroys a std::thread that is joinable");
    }
    __plait_violation(PLAIT_CRASH, "a std::thread that is joinable is destroyed or assigned to");
}

}  // namespace std
