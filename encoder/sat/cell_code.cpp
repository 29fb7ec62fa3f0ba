#include "encoder/sat/cell_code.hpp"

#include <algorithm>
#include <map>

namespace plait::encoder {

CellCode::CellCode(unsigned width, std::span<const Bits> samples) {
    std::map<std::vector<bool>, std::uint32_t> sources;
    const auto first_has = [&](unsigned bit) {
        return !samples.empty() && (samples[0] >> bit & 1) != 0;
    };
    for (unsigned bit = 0; bit < width; ++bit) {
        std::vector<bool> changes;
        for (const Bits sample : samples) {
            changes.push_back(((sample ^ samples[0]) >> bit & 1) != 0);
        }
        if (!samples.empty() && std::ranges::count(changes, true) == 0) {
            columns_.push_back({none, first_has(bit)});
            continue;
        }
        auto source = static_cast<std::uint32_t>(kept_.size());
        if (!samples.empty()) {
            source = sources.try_emplace(std::move(changes), source).first->second;
        }
        if (source == kept_.size()) {
            kept_.push_back(bit);
        }
        columns_.push_back({source, first_has(bit) != first_has(kept_[source])});
    }
}

BitVector CellCode::compress(const BitVector& value) const {
    BitVector code;
    for (const unsigned bit : kept_) {
        code.push_back(value[bit]);
    }
    return code;
}

BitVector CellCode::expand(const BitVector& code) const {
    BitVector value;
    for (const Column& column : columns_) {
        const Literal source = column.source == none ? solver::never : code[column.source];
        value.push_back(column.inverted ? ~source : source);
    }
    return value;
}

}  // namespace plait::encoder
