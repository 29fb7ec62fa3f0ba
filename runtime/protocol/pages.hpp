#pragma once

#include <cstdint>

/// What `mprotect`, `madvise` and a partial `munmap` do to the pages of an object.
namespace plait::runtime {

inline constexpr std::uint64_t page_bytes = 4096;

/// Each allows all that the one before it does.
enum class PageAccess : std::uint8_t { unmapped, reserved, readable, writable };

/// The numbers are those of `plait_page_change`, by which the library models name them.
enum class PageChange : std::uint8_t { unmap, reserve, make_readable, make_writable, discard };

/// Such a change writes zeros to its pages, and races like any plain store.
constexpr bool clears(PageChange change) {
    return change == PageChange::unmap || change == PageChange::discard;
}

constexpr bool sets_access(PageChange change) {
    return change != PageChange::discard;
}

constexpr PageAccess access_after(PageChange change) {
    return static_cast<PageAccess>(change);
}

constexpr PageAccess access_needed(bool writes) {
    return writes ? PageAccess::writable : PageAccess::readable;
}

}  // namespace plait::runtime
