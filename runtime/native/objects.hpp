#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/native/page_table.hpp"
#include "runtime/native/recorder.hpp"
#include "runtime/protocol/trace.hpp"

namespace plait::runtime {

struct Content {
    Bits value = 0;
    Bits undefined = 0;

    bool operator==(const Content&) const = default;
};

/// A global, local or heap block of the checked program.
class Object {
public:
    ObjectRecord record{};
    /// Its owner's clock when a local or heap block began; 0 for other objects.
    std::uint64_t born = 0;
    /// What made a heap block, in the library's flags: 0 for `malloc`.
    std::uint8_t maker = 0;
    bool is_shared = false;
    /// A heap block that has been freed, but stays alive until an allocation gets it again.
    bool is_pooled = false;
    /// Where leaks are looked for: the latest allocation of a heap block.
    Remark allocation{};

    /// False if there is no memory for it.
    bool begin(bool zeroed);
    /// A run that goes past a use after free keeps the bytes, to trace that access like any other.
    void end(bool keeps_bytes) {
        alive_ = false;
        copy_ = {};
        if (!keeps_bytes) {
            storage_.reset();
        }
    }
    bool alive() const { return alive_; }
    bool has_bytes() const { return storage_ != nullptr; }
    bool covers(Address address, std::uint64_t size) const {
        return size <= record.size && address - record.address <= record.size - size;
    }

    Content read(Address address, unsigned size) const;
    void write(Address address, unsigned size, const Content& content);
    /// Adds to the trace what those of these bytes hold that no step has touched yet.
    void record_initial(Recorder& recorder, Address address, unsigned size);
    std::uint8_t* bytes() { return storage_.get(); }

    /// The least that is allowed anywhere in the range.
    PageAccess access(Address address, std::uint64_t size) const {
        return pages_ ? pages_->access(address, size) : PageAccess::writable;
    }
    bool allows(Address address, std::uint64_t size, bool writes) const {
        return access(address, size) >= access_needed(writes);
    }
    void set_access(Address address, std::uint64_t size, PageAccess access);
    /// Makes a block that has just begun a mapping, whose pages can be cleared.
    void make_mapping(bool shared);
    /// A recorder is first told what the pages held.
    void clear_pages(Address address, std::uint64_t size, Recorder* recorder);

    /// Under a debugger, copies these bytes to the object's own address, and to its mirror.
    void show(Address address, std::uint64_t size);
    /// Keeps `copy` equal to the object's first bytes for as long as the object lives.
    void mirror(std::span<std::uint8_t> copy);

    /// Adds the object to the trace, or brings its entry there up to date.
    void list(Recorder& recorder);
    bool listed() const { return listing_ != unlisted; }

private:
    static constexpr std::uint32_t unlisted = ~0U;

    struct Free {
        /// 0 for storage from `calloc`.
        std::size_t mapped_bytes;

        void operator()(std::uint8_t* storage) const;
    };

    /// Marks bytes as touched by a step, and returns those that were not, one bit each.
    std::uint16_t touch(Address address, unsigned size);

    /// Three planes of `size` bytes: values, bits whose definedness is not the default, and
    /// touches. All start as zero, so the pages of a large object cost nothing until they are used.
    std::unique_ptr<std::uint8_t, Free> storage_;
    /// Null unless it is a mapping, or its pages have been protected.
    std::unique_ptr<PageTable> pages_;
    std::span<std::uint8_t> copy_;
    bool alive_ = false;
    bool defined_by_default_ = false;
    std::uint32_t listing_ = unlisted;
};

/// Gives out addresses, and finds objects by them. Addresses are only names, so objects can lie far
/// apart: about half a megabyte on each side belongs to nobody, and an overrun lands there.
class ObjectTable {
public:
    explicit ObjectTable(Recorder& recorder) : recorder_(recorder) {}

    /// From here on an execution point gets the address that it had in earlier runs.
    void adopt(const std::vector<Placement>& placements);
    /// `key` is 0 during set-up, which is the same in every run.
    Object& make(PointKey key, std::uint64_t size, std::uint64_t alignment);

    /// A shorter step from within an object does not reach another.
    static constexpr std::uint64_t shortest_leap = std::uint64_t{1} << 18;

    /// The object, dead or alive, in or near which `address` lies.
    Object* near(Address address) {
        const std::uint64_t segment = (address - base) >> segment_bits;
        return segment < segments_.size() ? segments_[segment] : nullptr;
    }

    std::deque<Object>& all() { return objects_; }

private:
    /// Below 2^47 and above 2^32, like the pointers of a real process.
    static constexpr Address base = Address{1} << 45;
    static constexpr unsigned segment_bits = 20;
    static constexpr std::uint64_t segment_count = std::uint64_t{1} << 25;
    static constexpr std::uint64_t red_zone = std::uint64_t{1} << (segment_bits - 1);

    /// An object starts in the middle of its first segment.
    static std::uint64_t segments_for(std::uint64_t size) {
        return size <= red_zone / 16 ? 1 : 2 + (size >> segment_bits);
    }
    Address fresh_address(std::uint64_t size, std::uint64_t alignment);
    Object& create_at(Address address, std::uint64_t size);

    Recorder& recorder_;
    std::deque<Object> objects_;
    std::vector<Object*> segments_;
    std::uint64_t next_segment_ = 0;
    std::unordered_map<PointKey, Placement> placements_;
};

}  // namespace plait::runtime
