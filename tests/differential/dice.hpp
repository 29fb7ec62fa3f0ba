#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <utility>

namespace plait::differential {

/// Avoids the standard distributions, so that a seed means the same with every C++ library.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    int below(std::size_t bound) { return static_cast<int>(engine_() % bound); }
    int between(int least, int most) { return least + below(most - least + 1); }
    bool chance(int percent) { return below(100) < percent; }

    template <class Item>
    Item pick(std::initializer_list<Item> items) {
        return items.begin()[below(items.size())];
    }

    template <class Items>
    const auto& pick(const Items& items) {
        return items[below(items.size())];
    }

    template <class Items>
    void shuffle(Items& items) {
        for (std::size_t count = items.size(); count > 1; --count) {
            std::swap(items[count - 1], items[below(count)]);
        }
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace plait::differential
