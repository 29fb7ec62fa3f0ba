// The order of constructors and destructors on each way out of a scope, dispatch, and coroutines.
#include <pthread.h>

#include <coroutine>
#include <cstdio>
#include <utility>

struct Noisy {
    const char *name;
    Noisy(const char *text) : name(text) { printf("+%s ", name); }
    Noisy(const Noisy &other) : name(other.name) { printf("=%s ", name); }
    ~Noisy() { printf("-%s ", name); }
};

static Noisy first("first");
static Noisy early __attribute__((init_priority(200)))("early");
template <class T> inline Noisy instance("instance");
thread_local Noisy local("local");

struct Base {
    virtual ~Base() { printf("~%d ", kind()); }
    virtual int kind() const { return 0; }
    int plain() const { return 7; }
};
struct Left : virtual Base { int kind() const override { return 1; } long left = 10; };
struct Right : virtual Base { virtual long value() { return right; } long right = 20; };
struct Both : Left, Right { long value() override { return left + right; } };

static int fail(int how) {
    Noisy guard("guard");
    if (how == 1) throw 1;
    if (how == 2) throw Both();
    if (how == 3) throw "text";
    return how;
}

static int depth(int n) { Noisy level("level"); return n == 0 ? fail(1) : depth(n - 1) + 1; }

static void unwinding() {
    for (int how = 0; how < 5; how++) {
        Noisy lap("lap");
        try {
            try {
                if (how == 4) continue;
                printf("%d ", how % 2 ? fail(how) : (Noisy("arm"), fail(how)));
            } catch (int number) {
                printf("int %d ", number);
                throw;
            } catch (Right &right) {
                printf("right %ld ", right.value());
            }
        } catch (...) {
            printf("any ");
        }
    }
    try { depth(2); } catch (const int &) { puts("deep"); }
}

struct Counter {
    struct promise_type {
        int value;
        Counter get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(int number) { value = number; return {}; }
        void return_void() {}
        void unhandled_exception() { printf("thrown "); }
    };
    std::coroutine_handle<promise_type> handle;
    ~Counter() { handle.destroy(); }
};

static Counter count_to(int last, Noisy) {
    for (int i = 1; i <= last; i++) {
        Noisy step("step");
        co_yield i * i;
    }
    fail(3);
}

static void *leave_early(void *) {
    Noisy inner("thread");
    printf("%s ", local.name);
    pthread_cleanup_push([](void *) { printf("handler "); }, nullptr);
    [] { Noisy deeper("deeper"); pthread_exit(&first); }();
    pthread_cleanup_pop(0);
    return nullptr;
}

int main() {
    static Noisy once(instance<int>.name);
    unwinding();
    Base *base = new Both;
    int (Base::*members[])() const = {&Base::kind, &Base::plain};
    for (auto member : members) printf("%d ", (base->*member)());
    printf("%ld ", dynamic_cast<Right *>(base)->value());
    delete base;
    delete[] new Noisy[2]{"one", "two"};
    for (Counter counter = count_to(2, "argument"); counter.handle.resume(), !counter.handle.done();)
        printf("%d ", counter.handle.promise().value);
    pthread_t thread;
    void *result;
    pthread_create(&thread, nullptr, leave_early, nullptr);
    pthread_join(thread, &result);
    puts(static_cast<Noisy *>(result)->name);
}
