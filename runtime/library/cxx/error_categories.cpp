// Error codes, and the exceptions that carry one.
#include <future>
#include <ios>
#include <system_error>

extern "C" char __plait_pure_plait_error_byte(int error, int index) noexcept;

namespace {

class GenericCategory : public std::error_category {
public:
    const char* name() const noexcept override { return "generic"; }

    // Not by strerror, which is a stand-in that every report would then name.
    std::string message(int error) const override {
        std::string text;
        for (int index = 0;; ++index) {
            const char next = __plait_pure_plait_error_byte(error, index);
            if (next == 0) {
                return text;
            }
            text += next;
        }
    }
};

class SystemCategory final : public GenericCategory {
public:
    const char* name() const noexcept override { return "system"; }
    std::error_condition default_error_condition(int error) const noexcept override {
        const bool is_errno = static_cast<unsigned>(error) <= EHWPOISON;
        return {error, is_errno ? std::generic_category() : *this};
    }
};

class FutureCategory final : public std::error_category {
public:
    const char* name() const noexcept override { return "future"; }
    std::string message(int error) const override {
        switch (static_cast<std::future_errc>(error)) {
            case std::future_errc::future_already_retrieved: return "Future already retrieved";
            case std::future_errc::promise_already_satisfied: return "Promise already satisfied";
            case std::future_errc::no_state: return "No associated state";
            case std::future_errc::broken_promise: return "Broken promise";
        }
        return "Unknown error";
    }
};

class StreamCategory final : public std::error_category {
public:
    const char* name() const noexcept override { return "iostream"; }
    std::string message(int error) const override {
        return error == static_cast<int>(std::io_errc::stream) ? "iostream error" : "Unknown error";
    }
};

template <typename Category>
[[clang::no_destroy]] constinit const Category instance;

}  // namespace

namespace std {

error_category::~error_category() = default;

__cow_string error_category::_M_message(int error) const {
    const string text = message(error);
    return {text.data(), text.size()};
}

error_condition error_category::default_error_condition(int error) const noexcept {
    return {error, *this};
}

bool error_category::equivalent(int error, const error_condition& condition) const noexcept {
    return default_error_condition(error) == condition;
}

bool error_category::equivalent(const error_code& code, int error) const noexcept {
    return code.category() == *this && code.value() == error;
}

error_condition error_code::default_error_condition() const noexcept {
    return category().default_error_condition(value());
}

inline namespace _V2 {

const error_category& generic_category() noexcept {
    return instance<GenericCategory>;
}

const error_category& system_category() noexcept {
    return instance<SystemCategory>;
}

}  // namespace _V2

const error_category& future_category() noexcept {
    return instance<FutureCategory>;
}

const error_category& iostream_category() noexcept {
    return instance<StreamCategory>;
}

system_error::~system_error() noexcept = default;
future_error::~future_error() noexcept = default;
ios_base::failure::~failure() noexcept = default;

const char* future_error::what() const noexcept {
    return logic_error::what();
}

ios_base::failure::failure(const string& text) : failure(text, io_errc::stream) {}
ios_base::failure::failure(const string& text, const error_code& code) : system_error(code, text) {}
ios_base::failure::failure(const char* text, const error_code& code) : system_error(code, text) {}

const char* ios_base::failure::what() const noexcept {
    return runtime_error::what();
}

void __throw_system_error(int error) {
    throw system_error(error, generic_category());
}

void __throw_future_error(int error) {
    throw future_error(static_cast<future_errc>(error));
}

void __throw_ios_failure(const char* text) {
    throw ios_base::failure(text);
}

}  // namespace std
