// Exceptions, type information, new and delete, and objects with static or thread storage.
#include <any>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <system_error>
#include <typeindex>
#include <utility>
#include <variant>
#include <vector>

struct Loud {
    const char* name;
    explicit Loud(const char* given) : name(given) { std::printf("+%s ", name); }
    Loud(const Loud& other) : name(other.name) { std::printf("=%s ", name); }
    ~Loud() { std::printf("-%s/%d ", name, std::uncaught_exceptions()); }
};

struct Top {
    virtual ~Top() = default;
    int top = 1;
};
struct Left : virtual Top {
    int left = 2;
};
struct Right : virtual Top {
    int right = 3;
};
struct Diamond : Left, Right {};
struct One : Top {};
struct Other : Top {};
struct Twice : One, Other {};
struct Hidden : Left, private Right {
    Right* inner() { return this; }
};
enum class Colour { red };

static void function() noexcept {}

// Prints the field of the base that the handler was given, or only whether it took the exception.
template <class Handler, class Thrown>
static void catches(Thrown thrown) {
    try {
        throw thrown;
    } catch (Handler caught) {
        if constexpr (requires { caught.right; }) {
            std::printf("%d", caught.right);
        } else if constexpr (requires { caught->right; }) {
            std::printf("%d", caught ? caught->right : 0);
        } else {
            std::printf("y");
        }
    } catch (...) {
        std::printf("n");
    }
}

static void handlers() {
    Diamond diamond;
    int number = 0;
    int* pointer = &number;
    catches<Right&>(Diamond());
    catches<Right>(Diamond());
    catches<Top&>(Diamond());
    catches<Top&>(Twice());
    catches<Right&>(Hidden());
    catches<Top&>(Hidden());
    catches<const Right*>(&diamond);
    catches<Right*>(static_cast<const Diamond*>(&diamond));
    catches<Right*>(static_cast<Diamond*>(nullptr));
    catches<Top*>(static_cast<Twice*>(nullptr));
    catches<Right*>(nullptr);
    catches<void*>(&diamond);
    catches<void*>(&function);
    catches<void (*)()>(&function);
    catches<const int**>(&pointer);
    catches<const int* const*>(&pointer);
    catches<const int Top::*>(&Top::top);
    catches<int Left::*>(&Top::top);
    catches<int Top::*>(nullptr);
    catches<long>(1);
    catches<int>(Colour::red);
    catches<Colour>(Colour::red);
    catches<const char*>("text");
    std::puts("");
}

static void casts() {
    Diamond diamond;
    Twice twice;
    Hidden hidden;
    Top* top = &diamond;
    Top* half = static_cast<One*>(&twice);
    std::printf("%d %d %d %d %d %d %d %d\n", dynamic_cast<Right*>(top)->right,
                dynamic_cast<Right*>(static_cast<Left*>(&diamond)) == &diamond,
                dynamic_cast<Twice*>(half) == &twice, dynamic_cast<Other*>(half) == &twice,
                dynamic_cast<Left*>(half) != nullptr,
                dynamic_cast<Right*>(static_cast<Left*>(&hidden)) != nullptr,
                dynamic_cast<Left*>(hidden.inner()) != nullptr,
                dynamic_cast<void*>(top) == &diamond);
    std::printf("%s %s %d %zx\n", typeid(*top).name(), typeid(const char*).name(),
                std::type_index(typeid(Left)) < typeid(Right), typeid(Top).hash_code());
}

static void tell(const std::exception& error) {
    std::printf("%s: %s\n", typeid(error).name(), error.what());
    try {
        std::rethrow_if_nested(error);
    } catch (const std::exception& inner) {
        tell(inner);
    }
}

static void fails(const std::function<void()>& action) {
    try {
        action();
        std::puts("no exception");
    } catch (const std::exception& error) {
        tell(error);
    }
}

static void standard_exceptions() {
    volatile long huge = 1L << 60;
    Top top;
    Top* none = nullptr;
    fails([] { (void)std::vector<int>(2).at(5); });
    fails([] { std::string("abc").erase(9); });
    fails([] { std::stoi("x"); });
    fails([&] { std::vector<long>().reserve(huge * 4); });
    fails([&] { delete[] new char[huge]; });
    fails([&] { (void)dynamic_cast<Left&>(top); });
    fails([&] { std::puts(typeid(*none).name()); });
    fails([] { std::function<void()>()(); });
    fails([] { std::shared_ptr<int>{std::weak_ptr<int>()}; });
    fails([] { std::optional<int>().value(); });
    fails([] { std::get<int>(std::variant<char, int>()); });
    fails([] { std::any_cast<int>(std::any(1.0)); });
    fails([] { throw std::system_error(EINVAL, std::system_category(), "call"); });
    fails([] {
        try {
            std::overflow_error first("first"), second(std::string("second"));
            throw first = second;
        } catch (...) {
            std::throw_with_nested(std::domain_error("outer"));
        }
    });
    const std::error_code code(ENOENT, std::system_category());
    std::printf("%d %d %s\n", code == std::errc::no_such_file_or_directory,
                code == std::errc::timed_out, code.default_error_condition().category().name());
}

static void lifetimes_of_exceptions() {
    std::exception_ptr kept;
    try {
        try {
            Loud unwound("unwound");
            throw Loud("thrown");
        } catch (Loud copy) {
            kept = std::current_exception();
            try {
                throw Loud("inner");
            } catch (...) {
            }
            throw;
        }
    } catch (Loud& again) {
        again.name = "changed";
        std::printf("%d ", kept == std::current_exception());
    }
    try {
        std::rethrow_exception(std::exchange(kept, std::make_exception_ptr(Loud("made"))));
    } catch (const Loud& same) {
        std::printf("%s ", same.name);
    }
    kept = nullptr;
    std::printf("%d\n", std::current_exception() == nullptr);
}

struct alignas(256) Wide {
    Loud loud{"wide"};
};

static void allocation() {
    volatile long huge = 1L << 60;
    const std::unique_ptr<Wide> one(new Wide);
    const std::unique_ptr<Wide[]> two(new (std::nothrow) Wide[2]);
    std::printf("%d ", (std::uintptr_t(one.get()) | std::uintptr_t(two.get())) % 256 == 0);
    std::set_new_handler([] {
        std::printf("handler ");
        std::set_new_handler(nullptr);
    });
    std::printf("%d ", new (std::nothrow) char[huge] == nullptr);
    delete static_cast<Right*>(new Diamond);
}

static int second_try() {
    static int tries;
    static const int value = ++tries == 1 ? throw std::range_error("first try") : tries;
    return value;
}

static struct Last {
    ~Last() { std::puts("\nend of probe"); }
} last;
static Loud global("global");

int main() {
    handlers();
    casts();
    standard_exceptions();
    lifetimes_of_exceptions();
    allocation();
    fails(second_try);
    std::printf("%d %d ", second_try(), second_try());
    thread_local Loud own("own");
    std::atexit([] { std::printf("atexit "); });
    static Loud local("local");
}
