// Clocks and std::random_device, on the stand-ins of the C library.
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <random>

namespace {

std::chrono::nanoseconds read_clock() {
    return std::chrono::seconds(std::time(nullptr));
}

}  // namespace

namespace std {

chrono::system_clock::time_point chrono::system_clock::now() noexcept {
    return time_point(read_clock());
}

chrono::steady_clock::time_point chrono::steady_clock::now() noexcept {
    return time_point(read_clock());
}

void random_device::_M_init(const string&) {}
void random_device::_M_fini() {}

random_device::result_type random_device::_M_getval() {
    return arc4random();
}

double random_device::_M_getentropy() const noexcept {
    return 0;
}

}  // namespace std
