#include "runtime/lookup_tables.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "runtime/bits.hpp"

namespace plait::runtime {

namespace {

struct NamedTable {
    TableName name;
    std::vector<std::uint32_t> entries;
    const NamedTable* older;
};

/// The list only grows at its head, so a search reads it without a lock.
std::atomic<const NamedTable*> newest_table{nullptr};

const NamedTable* find_table(TableName name) {
    const NamedTable* table = newest_table.load(std::memory_order_acquire);
    while (table != nullptr && table->name != name) {
        table = table->older;
    }
    return table;
}

}  // namespace

TableName add_table(std::span<const std::uint32_t> entries) {
    TableName name = entries.size();
    for (const std::uint32_t entry : entries) {
        name = mix(name, entry);
    }
    static std::mutex adding;
    const std::scoped_lock lock(adding);
    if (const NamedTable* known = find_table(name); known == nullptr) {
        newest_table = new NamedTable{name, {entries.begin(), entries.end()}, newest_table};
    } else if (!std::ranges::equal(known->entries, entries)) {
        throw std::logic_error("two tables have one name");
    }
    return name;
}

std::span<const std::uint32_t> table_named(TableName name) {
    const NamedTable* table = find_table(name);
    if (table == nullptr) {
        throw std::logic_error("a term reads a table that no run has given");
    }
    return table->entries;
}

}  // namespace plait::runtime
