#include "search/states/layers.hpp"

namespace plait::search {

std::span<Word> Layers::Layer::clocks_of(std::uint32_t id) {
    return clocks.empty()
               ? std::span<Word>()
               : std::span(clocks.data() + clock_ends[id], clocks.data() + clock_ends[id + 1]);
}

void Layers::Layer::join_clocks(std::uint32_t id, Words more) {
    Word news = 0;
    for (const Word* next = more.data(); Word & word : clocks_of(id)) {
        news |= *next & ~word;
        word |= *next++;
    }
    if (news != 0 && id < taken) {
        to_retake.insert(id);
    }
}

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
        for (std::size_t index = 0; const Arrivals::Head& head : batch) {
            Layer& layer = *layers[index++];
            const Words words(std::exchange(next, next + head.size), head.size);
            const Words clocks(std::exchange(next, next + head.clock_size), head.clock_size);
            const std::uint32_t id = layer.states.insert(words, head.hash);
            if (keeps_moves_ && head.stays_in_layer && head.link.is_unfair == 0) {
                const Link& link = head.link;
                inner_moves_.push_back({link.from, id,
                                        2 * link.local + static_cast<std::uint32_t>(link.commits),
                                        static_cast<std::uint32_t>(link.guesses)});
            }
            if (id != layer.links.size()) {
                layer.join_clocks(id, clocks);
                if (keeps_latest_ && head.rank != rank_) {
                    layer.links[id] = head.link;
                }
                continue;
            }
            layer.links.push_back(head.link);
            if (!clocks.empty()) {
                layer.clocks.insert(layer.clocks.end(), clocks.begin(), clocks.end());
                layer.clock_ends.push_back(layer.clocks.size());
            }
            layer.bytes += cost_of(head);
            pending_bytes_ += cost_of(head);
        }
    }
    arrivals.heads.clear();
    arrivals.words.clear();
}

Layers::Taken Layers::take() {
    for (; cursor_ != first_closed_; ++cursor_) {
        if (Layer& layer = cursor_->second; !layer.is_done()) {
            const std::uint32_t id = layer.taken < layer.links.size()
                                         ? layer.taken++
                                         : layer.to_retake.extract(layer.to_retake.begin()).value();
            trail_.push_back(layer.links[id]);
            return {layer.states[id], layer.clocks_of(id), cursor_->first, id};
        }
    }
    return {};
}

std::uint64_t Layers::next_rank() const {
    const auto open =
        std::ranges::find_if(layers_, [](const auto& entry) { return !entry.second.is_done(); });
    return open != layers_.end() ? open->first : no_rank;
}

void Layers::advance_to(std::uint64_t rank, unsigned more) {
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
            done.clocks.clear();
            spare_.push_back(
                {std::move(done.states), std::move(done.links), std::move(done.clocks)});
        }
    }
    first_closed_ = layers_.upper_bound(rank);
    for (; more > 0 && first_closed_ != layers_.end() &&
           first_closed_->first / selecting_rank == rank / selecting_rank;
         --more) {
        ++first_closed_;
    }
}

}  // namespace plait::search
