// Hashes, and the sizes of hash tables. They are libstdc++'s while a table grows to 257 buckets, so
// that a small one is iterated in the same order as natively.
#include <algorithm>
#include <cstddef>
#include <unordered_map>

namespace {

using std::size_t;

bool is_prime(size_t number) {
    for (size_t divisor = 2; divisor * divisor <= number; ++divisor) {
        if (number % divisor == 0) {
            return false;
        }
    }
    return true;
}

size_t little_endian(const unsigned char* bytes, size_t count) {
    size_t word = 0;
    for (size_t index = 0; index < count; ++index) {
        word |= size_t{bytes[index]} << 8 * index;
    }
    return word;
}

}  // namespace

namespace std {

// Austin Appleby's MurmurHash64A.
size_t _Hash_bytes(const void* start, size_t size, size_t seed) {
    constexpr size_t factor = 0xc6a4a7935bd1e995;
    const auto fold = [](size_t word) { return word ^ word >> 47U; };
    const auto* bytes = static_cast<const unsigned char*>(start);
    size_t hash = seed ^ size * factor;
    size_t done = 0;
    for (; done + 8 <= size; done += 8) {
        hash = (hash ^ fold(little_endian(bytes + done, 8) * factor) * factor) * factor;
    }
    if (done < size) {
        hash = (hash ^ little_endian(bytes + done, size - done)) * factor;
    }
    return fold(fold(hash) * factor);
}

size_t __detail::_Prime_rehash_policy::_M_next_bkt(size_t least) const {
    if (least == 0) {
        return 1;
    }
    size_t count = std::max<size_t>(least, 2);
    while (!is_prime(count)) {
        ++count;
    }
    _M_next_resize = count * static_cast<double>(_M_max_load_factor);
    return count;
}

pair<bool, size_t> __detail::_Prime_rehash_policy::_M_need_rehash(size_t buckets, size_t elements,
                                                                  size_t added) const {
    constexpr size_t first_room = 11;
    const size_t wanted = elements + added;
    if (wanted <= _M_next_resize) {
        return {false, 0};
    }
    const size_t room = _M_next_resize == 0 ? std::max(wanted, first_room) : wanted;
    const size_t needed = room / static_cast<double>(_M_max_load_factor);
    if (needed >= buckets) {
        return {true, _M_next_bkt(std::max(needed + 1, 2 * buckets))};
    }
    _M_next_resize = buckets * static_cast<double>(_M_max_load_factor);
    return {false, 0};
}

}  // namespace std
