// What <mutex>, <condition_variable>, <future> and <memory> leave to the library.
#include <pthread.h>

#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>

#include "model.hpp"

namespace {

/// Runs a function when the thread ends. Keys are destroyed after thread-local objects.
template <typename Function>
void at_thread_exit(Function function) {
    struct Action {
        Function function;
        pthread_key_t key = 0;
    };
    auto* added = new Action{function};
    pthread_key_create(&added->key, [](void* untyped) {
        auto* action = static_cast<Action*>(untyped);
        pthread_key_delete(action->key);
        action->function();
        delete action;
    });
    pthread_setspecific(added->key, added);
}

/// A `_Sp_locker` has no room for an address.
thread_local void* locked_pointer;

}  // namespace

extern "C" {

// As pthread_once. A routine that throws counts as never run.
int __plait_call_once(int* done, void (*routine)()) {
    if (__atomic_load_n(done, __ATOMIC_ACQUIRE) == 0) {
        struct Lock {
            int* key;
            ~Lock() { __plait_unlock(key); }
        } const lock{done};
        __plait_lock(done);
        if (*done == 0) {
            routine();
            __atomic_store_n(done, 1, __ATOMIC_RELEASE);
        }
    }
    return 0;
}

// The deadline may also pass between a notification and libstdc++'s look at the clock.
bool __plait_timed_condition_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) noexcept {
    static constexpr timespec any_deadline{};
    return pthread_cond_timedwait(condition, mutex, &any_deadline) != 0 || __plait_choose() != 0;
}
}

namespace std {

__thread void* __once_callable;
__thread void (*__once_call)();

extern "C" void __once_proxy() {
    __once_call();
}

void notify_all_at_thread_exit(condition_variable& condition, unique_lock<mutex> lock) {
    at_thread_exit([&condition, held = lock.release()] {
        condition.notify_all();
        held->unlock();
    });
}

void __future_base::_State_baseV2::_Make_ready::_M_set() {
    at_thread_exit([this] {
        if (const auto state = _M_shared_state.lock()) {
            state->_M_status._M_store_notify_all(_Status::__ready, memory_order_release);
        }
        delete this;
    });
}

__future_base::_Result_base::_Result_base() = default;
__future_base::_Result_base::~_Result_base() = default;

// Each shared_ptr has a lock of its own, since a pool would order unrelated threads.
_Sp_locker::_Sp_locker(const void* pointer) noexcept {
    locked_pointer = const_cast<void*>(pointer);
    __plait_lock(const_cast<void*>(pointer));
}

// The second is the expected value of a compare-and-exchange, which is the caller's own.
_Sp_locker::_Sp_locker(const void* pointer, const void*) noexcept : _Sp_locker(pointer) {}

_Sp_locker::~_Sp_locker() {
    __plait_unlock(locked_pointer);
}

bool _Sp_make_shared_tag::_S_eq(const type_info& type) noexcept {
    return &type == &typeid(_Sp_make_shared_tag);
}

}  // namespace std
