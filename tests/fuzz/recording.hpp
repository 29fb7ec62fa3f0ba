#pragma once

#include <algorithm>
#include <cstring>
#include <string>

#include "runtime/protocol/channel.hpp"

/// The trace fuzzer's input: for each run the bytes of its outcome, and then of each column a
/// 16-bit length and the bytes of that many items.
namespace plait::fuzz {

using Length = std::uint16_t;

inline void record(const runtime::Trace& trace, std::string& bytes) {
    const auto put = [&](const void* from, std::size_t size) {
        bytes.append(static_cast<const char*>(from), size);
    };
    const auto put_columns = [&](const auto&... columns) {
        const auto put_column = [&](const auto& column) {
            const auto length = static_cast<Length>(column.size());
            put(&length, sizeof length);
            put(column.data(), column.first(length).size_bytes());
        };
        (put_column(columns), ...);
    };
    put(&trace.outcome, sizeof trace.outcome);
    put_columns(trace.contexts, trace.terms, trace.events, trace.operands, trace.objects,
                trace.initials, trace.remarks, trace.turns, trace.choices, trace.placements,
                trace.threads, trace.output, trace.passed, trace.tolerated);
}

/// Moves one run from the front of `bytes` to `area`. The greatest length stands for one that no
/// column can have.
inline void play_back(std::string_view& bytes, runtime::TraceArea& area) {
    const auto take = [&](void* to, std::size_t size) {
        bytes.remove_prefix(bytes.copy(static_cast<char*>(to), size));
    };
    const auto take_column = [&](auto& column) {
        Length length = 0;
        take(&length, sizeof length);
        constexpr std::size_t item = sizeof column.items[0];
        column.size = std::min({std::size_t{length}, bytes.size() / item, column.items.size()});
        take(column.items.data(), column.size * item);
        column.size |= length == Length(-1) ? std::size_t{1} << 60 : 0;
    };
    take(&area.outcome, sizeof area.outcome);
    area.with_columns([&](auto&... columns) { (take_column(columns), ...); });
}

}  // namespace plait::fuzz
