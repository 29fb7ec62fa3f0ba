#pragma once

#include <cstring>
#include <ranges>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "search/states/word_set.hpp"

namespace plait::search {

/// What one process sends to another. All run the same executable, so values go as their bytes.
using Parcel = std::vector<Word>;

template <class Value>
concept Plain = std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value>;

constexpr std::size_t words_for(std::size_t bytes) {
    return (bytes + sizeof(Word) - 1) / sizeof(Word);
}

inline void put_bytes(Parcel& parcel, const void* bytes, std::size_t size) {
    if (size != 0) {
        const std::size_t first = parcel.size();
        parcel.resize(first + words_for(size));
        std::memcpy(&parcel[first], bytes, size);
    }
}

template <Plain... Values>
void put(Parcel& parcel, const Values&... values) {
    (put_bytes(parcel, &values, sizeof values), ...);
}

template <std::ranges::contiguous_range Items>
    requires Plain<std::ranges::range_value_t<Items>>
void put_all(Parcel& parcel, const Items& items) {
    parcel.push_back(items.size());
    put_bytes(parcel, items.data(), items.size() * sizeof(*items.data()));
}

/// Takes things out of a parcel in the order in which they were put in.
class ParcelReader {
public:
    explicit ParcelReader(Words parcel) : rest_(parcel) {}

    bool is_done() const { return rest_.empty(); }

    template <Plain Value>
    Value get() {
        Value value;
        std::memcpy(&value, take(words_for(sizeof value)).data(), sizeof value);
        return value;
    }
    template <Plain Item>
    void get_all(std::vector<Item>& items) {
        const auto size = get<std::size_t>();
        const Words words = take(words_for(size * sizeof(Item)));
        if (size != 0) {
            items.resize(items.size() + size);
            std::memcpy(&items[items.size() - size], words.data(), size * sizeof(Item));
        }
    }
    /// Without a copy.
    Words get_words() { return take(get<std::size_t>()); }

private:
    Words take(std::size_t size) {
        if (size > rest_.size()) {
            throw std::logic_error("a message from another rank is too short");
        }
        return std::exchange(rest_, rest_.subspan(size)).first(size);
    }

    Words rest_;
};

}  // namespace plait::search
