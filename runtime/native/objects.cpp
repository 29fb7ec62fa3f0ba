#include "runtime/native/objects.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "runtime/native/debugging.hpp"

namespace plait::runtime {

namespace {

Bits load_bytes(const std::uint8_t* from, unsigned size) {
    const auto load = [from]<class Word>(Word word) {
        std::memcpy(&word, from, sizeof word);
        return word;
    };
    // The usual sizes need no call.
    switch (size) {
        case 1: return *from;
        case 4: return load(std::uint32_t{});
        case 8: return load(std::uint64_t{});
        default: {
            Bits bits = 0;
            std::memcpy(&bits, from, size);
            return bits;
        }
    }
}

}  // namespace

void Object::Free::operator()(std::uint8_t* storage) const {
    if (mapped_bytes != 0) {
        munmap(storage, mapped_bytes);
    } else {
        std::free(storage);
    }
}

bool Object::begin(bool zeroed) {
    constexpr std::uint64_t large = std::uint64_t{1} << 20;
    const std::size_t bytes = 3 * record.size + 1;
    if (record.size < large) {
        storage_ = {static_cast<std::uint8_t*>(std::calloc(bytes, 1)), Free{}};
    } else {
        // Linux would count `calloc`'s pages against its memory, and might back them by huge ones.
        void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        storage_ = {static_cast<std::uint8_t*>(pages != MAP_FAILED ? pages : nullptr), Free{bytes}};
        madvise(storage_.get(), has_bytes() ? bytes : 0, MADV_NOHUGEPAGE);
    }
    pages_.reset();
    alive_ = has_bytes();
    defined_by_default_ = zeroed;
    record.ended = {};
    if (debugging) {
        map_at_own_address(record);
    }
    return alive();
}

Content Object::read(Address address, unsigned size) const {
    const std::uint8_t* at = storage_.get() + (address - record.address);
    const Bits flipped = load_bytes(at + record.size, size);
    return {load_bytes(at, size), defined_by_default_ ? flipped : flipped ^ low_bits(8 * size)};
}

void Object::write(Address address, unsigned size, const Content& content) {
    std::uint8_t* at = storage_.get() + (address - record.address);
    std::memcpy(at, &content.value, size);
    const Bits flipped =
        defined_by_default_ ? content.undefined : content.undefined ^ low_bits(8 * size);
    if (flipped != load_bytes(at + record.size, size)) {
        std::memcpy(at + record.size, &flipped, size);
    }
    if (record.is_mapping) {
        pages_->note_write(address, size);
    }
    if (debugging) {
        show(address, size);
    }
}

void Object::set_access(Address address, std::uint64_t size, PageAccess access) {
    if (!pages_) {
        pages_ = std::make_unique<PageTable>();
    }
    pages_->set_access(address, size, access);
}

void Object::make_mapping(bool shared) {
    record.is_mapping = true;
    is_shared = shared;
    pages_ = std::make_unique<PageTable>();
}

void Object::clear_pages(Address address, std::uint64_t size, Recorder* recorder) {
    for (const Address page : pages_->take_written(address, size)) {
        for (Address at = page; recorder != nullptr && at < page + page_bytes; at += sizeof(Bits)) {
            if (read(at, sizeof(Bits)) != Content{}) {
                record_initial(*recorder, at, sizeof(Bits));
            }
        }
        std::uint8_t* values = storage_.get() + (page - record.address);
        std::fill_n(values, page_bytes, 0);
        std::fill_n(values + record.size, page_bytes, 0);
        if (debugging) {
            show(page, page_bytes);
        }
    }
}

void Object::record_initial(Recorder& recorder, Address address, unsigned size) {
    if (const std::uint16_t fresh = touch(address, size); fresh != 0) {
        const Content content = read(address, size);
        recorder.append(recorder.area().initials,
                        {address, fresh, false, content.value, content.undefined});
    }
}

void Object::show(Address address, std::uint64_t size) {
    const std::uint64_t offset = address - record.address;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    std::memcpy(reinterpret_cast<void*>(address), bytes() + offset, size);
    if (offset < copy_.size()) {
        std::memcpy(&copy_[offset], bytes() + offset, std::min(size, copy_.size() - offset));
    }
}

void Object::mirror(std::span<std::uint8_t> copy) {
    copy_ = copy;
    show(record.address, record.size);
}

std::uint16_t Object::touch(Address address, unsigned size) {
    std::uint8_t* touched = storage_.get() + 2 * record.size + (address - record.address);
    unsigned fresh = 0;
    for (unsigned byte = 0; byte < size; ++byte) {
        if (touched[byte] == 0) {
            touched[byte] = 1;
            fresh |= 1U << byte;
        }
    }
    return static_cast<std::uint16_t>(fresh);
}

void Object::list(Recorder& recorder) {
    auto& column = recorder.area().objects;
    if (listed()) {
        column.items[listing_] = record;
        return;
    }
    listing_ = recorder.append(column, record);
    if (pages_) {
        for (const auto& [address, access] : pages_->stretches()) {
            recorder.append(recorder.area().initials,
                            {address, 0, false, static_cast<Bits>(access), 0});
        }
    }
}

void ObjectTable::adopt(const std::vector<Placement>& placements) {
    placements_.reserve(placements.size());
    const std::uint64_t first_free = next_segment_;
    for (const Placement& placement : placements) {
        // A schedule saved for another version of the program may not fit around its set-up.
        const std::uint64_t segment = (placement.address - base) >> segment_bits;
        if (segment >= first_free && segment < segment_count &&
            placement.size <= limits::mapping_bytes) {
            placements_.emplace(placement.key, placement);
            next_segment_ = std::max(next_segment_, segment + segments_for(placement.size));
        }
    }
}

Object& ObjectTable::make(PointKey key, std::uint64_t size, std::uint64_t alignment) {
    if (key == 0) {
        return create_at(fresh_address(size, alignment), size);
    }
    key = mix(key, size);
    if (const auto known = placements_.find(key);
        known != placements_.end() && known->second.size == size) {
        Object* earlier = near(known->second.address);
        if (earlier == nullptr) {
            return create_at(known->second.address, size);
        }
        // An object of an iteration that stuttered and now runs again.
        if (!earlier->alive() && earlier->record.size == size) {
            return *earlier;
        }
    }
    const Placement placement{key, fresh_address(size, alignment), size};
    placements_.emplace(key, placement);
    recorder_.append(recorder_.area().placements, placement);
    return create_at(placement.address, size);
}

Address ObjectTable::fresh_address(std::uint64_t size, std::uint64_t alignment) {
    // An alignment beyond the red zone's is met by a start on a segment's edge.
    const bool on_edge = alignment > red_zone;
    const std::uint64_t stride = on_edge ? alignment >> segment_bits : 1;
    const std::uint64_t segment = (next_segment_ + stride - 1) / stride * stride;
    next_segment_ = segment + segments_for(size);
    if (next_segment_ > segment_count || objects_.size() >= limits::objects) {
        recorder_.end_run(Ending::overflow, "the program makes too many objects");
    }
    // Low bits vary, for programs that hash pointers. They repeat the segment's, so they cost the
    // solver no variables.
    const std::uint64_t scatter = alignment <= 16 ? (segment & 0xff) << 4 : 0;
    return base + (segment << segment_bits) + (on_edge ? 0 : red_zone + scatter);
}

Object& ObjectTable::create_at(Address address, std::uint64_t size) {
    Object& object = objects_.emplace_back();
    object.record.address = address;
    object.record.size = size;
    const std::uint64_t first = (address - base) >> segment_bits;
    const std::uint64_t end = first + segments_for(size);
    segments_.resize(std::max<std::size_t>(segments_.size(), end));
    for (std::uint64_t segment = first; segment < end; ++segment) {
        segments_[segment] = &object;
    }
    return object;
}

}  // namespace plait::runtime
