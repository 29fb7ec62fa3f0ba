#include "drivers/cli/invocation.hpp"

int main(int count, char** words) {
    return plait::drivers::invoke({words, static_cast<std::size_t>(count)});
}
