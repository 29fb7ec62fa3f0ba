// std::cin, cout, cerr and clog. Output changes no memory, so it neither races nor orders threads,
// and a spin loop that prints can still stutter.
#include "console.hpp"

#include <cstdio>
#include <istream>
#include <new>
#include <ostream>

#include "model.hpp"

// The front end makes these constant.
extern "C" {
bool __plait_program_mentions__ZSt3cin();
bool __plait_program_mentions__ZSt4cout();
bool __plait_program_mentions__ZSt4cerr();
bool __plait_program_mentions__ZSt4clog();
bool __plait_program_mentions__ZNSt8ios_base15sync_with_stdioEb();
}

/// An object that is never destroyed, and that `ios_base::Init` builds.
template <typename Object>
struct Storage {
    alignas(Object) char bytes[sizeof(Object)];
};

Storage<std::istream> standard_input __asm__("_ZSt3cin");
Storage<std::ostream> standard_output __asm__("_ZSt4cout");
Storage<std::ostream> standard_error __asm__("_ZSt4cerr");
Storage<std::ostream> standard_log __asm__("_ZSt4clog");

namespace {

bool is_buffered;

class Console final : public std::streambuf {
public:
    /// After `sync_with_stdio(false)` there is a buffer, and threads race for it.
    void use() {
        if (__plait_program_mentions__ZNSt8ios_base15sync_with_stdioEb() && is_buffered) {
            buffer_ = 0;
        }
    }

private:
    int_type overflow(int_type byte) override {
        use();
        __plait_output(static_cast<char>(byte));
        return 0;
    }

    std::streamsize xsputn(const char* bytes, std::streamsize size) override {
        use();
        for (std::streamsize index = 0; index < size; ++index) {
            __plait_output(bytes[index]);
        }
        return size;
    }

    char buffer_ = 0;
};

/// Standard input is empty, and the C model says so in the report.
class Keyboard final : public std::streambuf {
    int_type underflow() override { return std::getchar(); }
};

Storage<Console> output_console;
Storage<Console> error_console;
Storage<Keyboard> keyboard;
bool are_built;

void build(Storage<std::ostream>& storage, Console* console) {
    auto* stream = new (&storage) std::ostream(console);
    // The first call of this writes.
    stream->fill();
}

}  // namespace

bool plait::cxx::use_if_console(std::streambuf& buffer) noexcept {
    const void* address = &buffer;
    if (address != &output_console && address != &error_console) {
        return false;
    }
    static_cast<Console&>(buffer).use();
    return true;
}

// A program pays only for the streams that it names.
std::ios_base::Init::Init() {
    if (are_built) {
        return;
    }
    are_built = true;
    if (__plait_program_mentions__ZSt3cin()) {
        new (&standard_input) istream(new (&keyboard) Keyboard);
    }
    if (__plait_program_mentions__ZSt4cout() || __plait_program_mentions__ZSt4cerr() ||
        __plait_program_mentions__ZSt4clog()) {
        build(standard_output, new (&output_console) Console);
        auto* errors = new (&error_console) Console;
        build(standard_error, errors);
        build(standard_log, errors);
    }
}

std::ios_base::Init::~Init() = default;

bool std::ios_base::sync_with_stdio(bool synchronises) {
    const bool before = !is_buffered;
    if (!synchronises) {
        is_buffered = true;
    }
    return before;
}
