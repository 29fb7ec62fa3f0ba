// Only libstdc++'s own check sees an index between the size and the capacity.
// expect: sc=verified
// flags: -D_GLIBCXX_NO_ASSERTIONS
#include <vector>

int main() {
    std::vector<int> numbers{1, 0};
    numbers.pop_back();
    return numbers[1];
}
