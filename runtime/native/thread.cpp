#include "runtime/native/thread.hpp"

#include <algorithm>
#include <span>

#include "runtime/native/tolerances.hpp"

namespace plait::runtime {

void Thread::note_change(std::uint64_t since, const Frame* spared) {
    if (since == 0) {
        last_change = spared != nullptr ? std::max(last_change, spared->began) : ++clock;
        return;
    }
    for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
        if (frame->kind == ContextKind::iteration && &*frame != spared) {
            if (frame->began < since) {
                return;
            }
            frame->changed = true;
        }
    }
}

const Frame* Thread::drafting_iteration(Address address, unsigned size) const {
    // A tolerated race could show the draft to another thread.
    if (Tolerances::exist()) {
        return nullptr;
    }
    // Every plain store asks, so it looks only a short way back.
    constexpr std::size_t furthest = 8;
    const auto nearby = std::span(frames).last(std::min(frames.size(), furthest));
    const auto frame =
        std::ranges::find(nearby.rbegin(), nearby.rend(), ContextKind::iteration, &Frame::kind);
    if (frame == nearby.rend() || last_detour >= frame->began) {
        return nullptr;
    }
    const auto earlier = std::span(observations).subspan(frame->first_observation);
    const auto overlaps = [&](const Observation& other) {
        return other.address < address + size && address < other.address + other.size;
    };
    return earlier.size() <= furthest && std::ranges::none_of(earlier, overlaps) ? &*frame
                                                                                 : nullptr;
}

const Frame& Thread::traced_frame(Recorder& recorder) {
    std::size_t level = frames.size();
    while (level > 0 && frames[level - 1].context == 0) {
        --level;
    }
    for (; level < frames.size(); ++level) {
        Frame& frame = frames[level];
        const TraceContext parent = level == 0 ? 0 : frames[level - 1].context;
        const PointKey parent_key = level == 0 ? 0 : frames[level - 1].key;
        frame.context = recorder.append(recorder.area().contexts,
                                        {parent, frame.site, frame.kind, frame.index});
        frame.key = context_key(parent_key, frame.site, frame.kind, frame.index);
    }
    return frames.back();
}

CallStack Thread::call_stack(SiteId innermost) const {
    CallStack result{innermost};
    std::size_t size = 1;
    for (auto frame = frames.rbegin(); frame != frames.rend() && size < result.size(); ++frame) {
        if (frame->kind == ContextKind::call) {
            result[size++] = frame->site;
        }
    }
    return result;
}

}  // namespace plait::runtime
