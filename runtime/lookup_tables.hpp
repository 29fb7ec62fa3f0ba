#pragma once

#include <cstdint>
#include <span>

/// The tables that `Operator::lookup` reads. A table never changes and is named by its entries, so
/// a term means the same in each process that has been given the table.
namespace plait::runtime {

using TableName = std::uint64_t;

/// Keeps a copy for the life of the process. Both functions may be called from any thread.
TableName add_table(std::span<const std::uint32_t> entries);
/// Throws std::logic_error if there is none.
std::span<const std::uint32_t> table_named(TableName name);

}  // namespace plait::runtime
