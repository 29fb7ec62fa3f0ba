#include "runtime/native/page_table.hpp"

#include <algorithm>
#include <iterator>

namespace plait::runtime {

PageAccess PageTable::access(Address address, std::uint64_t size) const {
    auto next = stretches_.upper_bound(address);
    PageAccess least = next == stretches_.begin() ? PageAccess::writable : std::prev(next)->second;
    for (; next != stretches_.end() && next->first < address + size; ++next) {
        least = std::min(least, next->second);
    }
    return least;
}

void PageTable::set_access(Address address, std::uint64_t size, PageAccess access) {
    const PageAccess beyond = this->access(address + size, 1);
    stretches_.erase(stretches_.lower_bound(address), stretches_.upper_bound(address + size));
    if (this->access(address, 1) != access) {
        stretches_.emplace(address, access);
    }
    if (beyond != access) {
        stretches_.emplace(address + size, beyond);
    }
}

std::vector<Address> PageTable::take_written(Address address, std::uint64_t size) {
    const auto first = written_.lower_bound(address);
    const auto end = written_.lower_bound(address + size);
    std::vector<Address> pages(first, end);
    written_.erase(first, end);
    latest_written_ = 0;
    return pages;
}

}  // namespace plait::runtime
