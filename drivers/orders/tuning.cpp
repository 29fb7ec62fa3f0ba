#include "drivers/orders/tuning.hpp"

#include <algorithm>
#include <array>

namespace plait::drivers {
namespace {

using frontend::Knob;
using frontend::OrderRole;
using runtime::MemoryOrder;

constexpr std::array strongest_first{MemoryOrder::seq_cst, MemoryOrder::acq_rel,
                                     MemoryOrder::release, MemoryOrder::acquire,
                                     MemoryOrder::relaxed};

bool allows(const Knob& knob, MemoryOrder order) {
    return order == MemoryOrder::seq_cst ||
           std::ranges::none_of(knob.uses, [order](const frontend::KnobUse& use) {
               return use.role == OrderRole::store
                          ? is_acquire(order)
                          : (use.role == OrderRole::load || use.role == OrderRole::failure) &&
                                is_release(order);
           });
}

/// The strongest order from `least` to `order` that has no more than `least` and `ceiling` do.
MemoryOrder capped(const Knob& knob, MemoryOrder order, MemoryOrder ceiling, MemoryOrder least) {
    for (const MemoryOrder next : strongest_first) {
        if (next != MemoryOrder::seq_cst && allows(knob, next) && is_at_most(next, order) &&
            is_at_most(least, next) &&
            (!is_acquire(next) || is_acquire(ceiling) || is_acquire(least)) &&
            (!is_release(next) || is_release(ceiling) || is_release(least))) {
            return next;
        }
    }
    return order;
}

class Descent {
public:
    Descent(KnobList knobs, Tuning top, const Tuning& bottom,
            const std::function<bool(const Tuning&)>& passes)
        : knobs_(knobs), tuning_(std::move(top)), bottom_(bottom), passes_(passes) {}

    /// `seq_cst` goes first everywhere: one that stays could stand in for several cheaper orders.
    Tuning run() && {
        for (const MemoryOrder ceiling : {MemoryOrder::acq_rel, MemoryOrder::relaxed,
                                          MemoryOrder::release, MemoryOrder::acquire}) {
            target_ = tuning_;
            std::vector<std::size_t> numbers;
            for (std::size_t number = 0; number < knobs_.size(); ++number) {
                target_[number] = capped(knobs_[number], tuning_[number], ceiling, bottom_[number]);
                if (target_[number] != tuning_[number]) {
                    numbers.push_back(number);
                }
            }
            // A failure order holds up that of the success.
            std::ranges::sort(numbers, {}, [this](std::size_t number) {
                return std::pair(knobs_[number].successes.empty(), number);
            });
            lower(numbers);
        }
        return std::move(tuning_);
    }

private:
    void lower(std::span<const std::size_t> numbers) {
        if (numbers.empty()) {
            return;
        }
        Tuning next = tuning_;
        for (const std::size_t number : numbers) {
            next[number] = target_[number];
        }
        if (respects_failure_orders(knobs_, next) && passes_(next)) {
            tuning_ = std::move(next);
        } else if (numbers.size() > 1) {
            lower(numbers.first(numbers.size() / 2));
            lower(numbers.subspan(numbers.size() / 2));
        }
    }

    KnobList knobs_;
    Tuning tuning_;
    Tuning target_;
    const Tuning& bottom_;
    const std::function<bool(const Tuning&)>& passes_;
};

}  // namespace

Tuning tuning_of(KnobList knobs) {
    Tuning tuning(knobs.size());
    std::ranges::transform(knobs, tuning.begin(), &Knob::order);
    return tuning;
}

bool is_at_most(MemoryOrder weak, MemoryOrder strong) {
    return strong == MemoryOrder::seq_cst ||
           (weak != MemoryOrder::seq_cst && is_acquire(weak) <= is_acquire(strong) &&
            is_release(weak) <= is_release(strong));
}

bool is_at_most(const Tuning& weak, const Tuning& strong) {
    return std::ranges::equal(
        weak, strong, [](MemoryOrder left, MemoryOrder right) { return is_at_most(left, right); });
}

std::vector<MemoryOrder> next_weaker(const Knob& knob, MemoryOrder order) {
    std::vector<MemoryOrder> found;
    for (const MemoryOrder next : strongest_first) {
        if (next != order && allows(knob, next) && is_at_most(next, order) &&
            std::ranges::none_of(found,
                                 [next](MemoryOrder one) { return is_at_most(next, one); })) {
            found.push_back(next);
        }
    }
    return found;
}

bool respects_failure_orders(KnobList knobs, const Tuning& tuning) {
    for (std::size_t failure = 0; failure < knobs.size(); ++failure) {
        for (const std::size_t success : knobs[failure].successes) {
            if (!is_at_most(tuning[failure], tuning[success]) &&
                is_at_most(knobs[failure].order, knobs[success].order)) {
                return false;
            }
        }
    }
    return true;
}

Tuning weakest_between(KnobList knobs, Tuning top, const Tuning& bottom,
                       const std::function<bool(const Tuning&)>& passes) {
    return Descent(knobs, std::move(top), bottom, passes).run();
}

}  // namespace plait::drivers
