#include "encoder/search/layers.hpp"

namespace plait::encoder::search {

Layers::Layer& Layers::layer_at(std::uint64_t rank) {
    const auto [entry, fresh] = layers_.try_emplace(rank);
    if (fresh && !spare_.empty()) {
        entry->second = std::move(spare_.back());
        spare_.pop_back();
    }
    return entry->second;
}

void Layers::add(Arrivals& arrivals) {
    // Looking a state up mostly waits for memory, so the waits of a batch are overlapped.
    std::array<Layer*, 16> layers{};
    const Word* next = arrivals.words.data();
    for (std::span<const Arrivals::Head> rest = arrivals.heads; !rest.empty();) {
        const auto batch = rest.first(std::min(rest.size(), layers.size()));
        rest = rest.subspan(batch.size());
        for (std::size_t index = 0; index < batch.size(); ++index) {
            layers[index] = &layer_at(batch[index].rank);
            layers[index]->states.prepare(batch[index].hash);
        }
        for (std::size_t index = 0; const auto& [rank, link, hash, size] : batch) {
            Layer& layer = *layers[index++];
            const Words words(std::exchange(next, next + size), size);
            const std::uint32_t id = layer.states.insert(words, hash);
            if (id == layer.links.size()) {
                layer.links.push_back(link);
                layer.bytes += cost_of(words);
                pending_bytes_ += cost_of(words);
            } else if (keeps_latest_ && rank != rank_) {
                layer.links[id] = link;
            }
        }
    }
    arrivals.heads.clear();
    arrivals.words.clear();
}

std::uint64_t Layers::next_rank() const {
    const auto open =
        std::ranges::find_if(layers_, [](const auto& entry) { return !entry.second.is_done(); });
    return open != layers_.end() ? open->first : no_rank;
}

void Layers::turn_to(std::uint64_t rank, unsigned more) {
    constexpr std::size_t most_spares = 8;
    constexpr std::size_t largest_spare = 1 << 20;
    rank_ = rank;
    for (cursor_ = layers_.begin(); cursor_ != layers_.end() && cursor_->first < rank;
         cursor_ = layers_.erase(cursor_)) {
        Layer& done = cursor_->second;
        pending_bytes_ -= done.bytes;
        if (spare_.size() < most_spares && done.states.bytes() < largest_spare) {
            done.states.clear();
            done.links.clear();
            spare_.push_back({std::move(done.states), std::move(done.links)});
        }
    }
    first_closed_ = layers_.upper_bound(rank);
    for (; more > 0 && first_closed_ != layers_.end() &&
           first_closed_->first / selecting_rank == rank / selecting_rank;
         --more) {
        ++first_closed_;
    }
}

}  // namespace plait::encoder::search
