#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "runtime/bits.hpp"
#include "runtime/protocol/pages.hpp"

namespace plait::runtime {

/// What may be done with an object's pages, and which of them have been written. Its size follows
/// the use of the pages, not their number.
class PageTable {
public:
    /// The least that is allowed anywhere in the range.
    PageAccess access(Address address, std::uint64_t size) const;
    void set_access(Address address, std::uint64_t size, PageAccess access);
    /// Each entry holds up to the next. Pages before the first are writable.
    const std::map<Address, PageAccess>& stretches() const { return stretches_; }

    void note_write(Address address, unsigned size) {
        if (address - latest_written_ > page_bytes - size) {
            latest_written_ = address / page_bytes * page_bytes;
            written_.insert({latest_written_, (address + size - 1) / page_bytes * page_bytes});
        }
    }
    /// The pages of the range that have been written, which from now on count as unwritten.
    std::vector<Address> take_written(Address address, std::uint64_t size);

private:
    std::map<Address, PageAccess> stretches_;
    std::set<Address> written_;
    Address latest_written_ = 0;
};

}  // namespace plait::runtime
