// A value and an exception cross threads through futures.
// expect: sc=verified rc11=verified
// flags: -std=c++20
#include <cassert>
#include <future>
#include <stdexcept>
#include <string>
#include <thread>

int main() {
    std::promise<int> promise;
    auto answer = promise.get_future();
    std::jthread one{[&] { promise.set_value(42); }};
    auto failure = std::async(std::launch::async, []() -> int { throw std::runtime_error{"no"}; });
    assert(answer.get() == 42);
    try {
        failure.get();
        assert(false);
    } catch (const std::exception& error) {
        assert(std::string{error.what()} == "no");
    }
}
