/// Whether a block is lost depends on all of memory, and no branch need show it. So an audit is one
/// step that reads every word that may hold a pointer, with a goal for what
/// runtime/native/leaks.cpp would find in them. Folding leaves little of that where every block is
/// surely freed.
#include <algorithm>
#include <map>

#include "encoder/problem/lowering.hpp"
#include "runtime/protocol/reserved_keys.hpp"

namespace plait::encoder {

namespace {

using runtime::GraphObject;
using runtime::ObjectKind;
using runtime::pointer_bytes;

/// Which blocks can be reached, as conditions.
class Marking {
public:
    explicit Marking(Terms& terms) : terms_(terms) {}

    void add_block(const GraphObject& object, TermId is_outstanding, bool is_root) {
        blocks_[object.address] = {object.size, is_outstanding, is_root ? Terms::yes : Terms::no};
    }
    bool has_block(Address address) const { return blocks_.contains(address); }
    bool may_lose_any() const {
        return std::ranges::any_of(blocks_,
                                   [](const auto& entry) { return entry.second.may_be_lost(); });
    }

    /// A word that counts under `condition`; and if `holder` is a block, only once that is reached.
    void add_word(Address holder, TermId condition, TermId word) {
        const auto from = blocks_.find(holder);
        if (from != blocks_.end()) {
            condition = terms_.both(condition, from->second.is_outstanding);
        }
        const TermId pointer = terms_.resize(word, runtime::untagged_width);
        auto [first, end] =
            std::pair(blocks_.begin(), condition != Terms::no ? blocks_.end() : blocks_.begin());
        if (first != end && terms_.is_constant(pointer)) {
            end = blocks_.upper_bound(static_cast<Address>(terms_[pointer].constant));
            first = end != first ? std::prev(end) : end;
        }
        for (; first != end; ++first) {
            Block& block = first->second;
            if (!block.may_be_lost() || first == from) {
                continue;
            }
            const TermId offset = terms_.with(Operator::subtract, pointer, first->first);
            const TermId points =
                terms_.both(condition, terms_.with(Operator::unsigned_at_most, offset, block.size));
            TermId& sum = from == blocks_.end()
                              ? block.is_reached
                              : block.holders.try_emplace(holder, Terms::no).first->second;
            sum = terms_.either(sum, points);
        }
    }

    TermId loses_any() {
        // No chain of pointers needs more rounds than there are blocks for it to pass.
        auto rounds = std::ranges::count_if(
            blocks_, [](const auto& entry) { return !entry.second.holders.empty(); });
        while (rounds-- > 0 && spread()) {
        }
        TermId loses = Terms::no;
        for (const auto& [address, block] : blocks_) {
            loses = terms_.either(
                loses, terms_.both(block.is_outstanding, terms_.negate(block.is_reached)));
        }
        return loses;
    }

private:
    struct Block {
        std::uint64_t size;
        TermId is_outstanding;
        TermId is_reached;
        /// By block: whether that points to this one.
        std::map<Address, TermId> holders = {};

        bool may_be_lost() const { return is_outstanding != Terms::no && is_reached != Terms::yes; }
    };

    /// False if nothing changed.
    bool spread() {
        bool grew = false;
        for (auto& [address, block] : blocks_) {
            for (const auto& [holder, points] : block.holders) {
                const TermId before = block.is_reached;
                block.is_reached =
                    terms_.either(before, terms_.both(points, blocks_.at(holder).is_reached));
                grew |= block.is_reached != before;
            }
        }
        return grew;
    }

    Terms& terms_;
    std::map<Address, Block> blocks_;
};

}  // namespace

std::map<Address, TermId> Lowering::read_words(Step& step) {
    std::map<Address, TermId> words;
    for (CellId cell = 0; cell < memory_.size(); ++cell) {
        const MappedCell& mapped = memory_[cell];
        if (mapped.kind != CellKind::data || mapped.stores.empty()) {
            continue;
        }
        const TermId value = read(step, cell);
        const Address end = mapped.address + mapped.width / 8;
        for (Address word = mapped.address - mapped.address % pointer_bytes;
             word < end && word + pointer_bytes <= mapped.object->address + mapped.object->size;
             word += pointer_bytes) {
            const auto [entry, is_new] = words.try_emplace(word);
            if (is_new) {
                entry->second =
                    terms_.constant(runtime::address_width,
                                    graph_.initial_content({false, word, pointer_bytes}).first);
            }
            const Address start = std::max(word, mapped.address);
            const auto width =
                static_cast<unsigned>(8 * (std::min(end, word + pointer_bytes) - start));
            const Bits place = 8 * Bits{start - word};
            const TermId part = terms_.resize(
                terms_.extract(value, static_cast<unsigned>(8 * (start - mapped.address)), width),
                runtime::address_width);
            entry->second = terms_.either(
                terms_.with(Operator::bit_and, entry->second, ~(runtime::low_bits(width) << place)),
                terms_.with(Operator::shift_left, part, place));
        }
    }
    return words;
}

bool Lowering::lower_audit(Path& path) {
    Step step;
    Marking marking(terms_);
    const ThreadId auditor = node().thread;
    for (const auto& [location, writes] : graph_.locations()) {
        if (location.hidden && runtime::is_block_key(location.address)) {
            const GraphObject& block = graph_.object_at(location.address - runtime::block_keys);
            marking.add_block(block, terms_.resize(read(step, memory_.pieces(location)[0].cell), 1),
                              operation().spares_own_blocks && block.owner == auditor);
        }
    }
    if (!marking.may_lose_any()) {
        return true;
    }
    std::map<CellId, TermId> is_alive{{none, Terms::yes}};
    for (const auto& [address, word] : read_words(step)) {
        const GraphObject& holder = graph_.object_at(address);
        if (holder.owner != auditor &&
            (holder.kind == ObjectKind::local || holder.kind == ObjectKind::thread_storage)) {
            continue;
        }
        const CellId alive =
            marking.has_block(holder.address) ? none : memory_.alive_cell(holder.address);
        if (!is_alive.contains(alive)) {
            is_alive[alive] = read(step, alive);
        }
        marking.add_word(holder.address, is_alive[alive], word);
    }
    append_access(path, std::move(step));
    return writer_.leave_if(path, marking.loses_any(), {GoalKind::violation, node_});
}

}  // namespace plait::encoder
