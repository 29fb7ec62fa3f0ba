// Threads may share std::cout only while it is synchronised with stdio.
// expect: sc=data-race rc11=data-race
#include <iostream>
#include <thread>

int main() {
    std::ios::sync_with_stdio(false);
    std::thread other{[] { std::cout << "text"; }};  // BUG
    std::cout << 1;                                  // BUG
    other.join();
}
