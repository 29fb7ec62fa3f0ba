#include "runtime/native/thread.hpp"

namespace plait::runtime {

void Thread::note_change(std::uint64_t since) {
    if (since == 0) {
        last_change = ++clock;
        return;
    }
    for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
        if (frame->kind == ContextKind::iteration) {
            if (frame->began < since) {
                return;
            }
            frame->changed = true;
        }
    }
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

Place Thread::place(SiteId innermost) const {
    Place result{innermost};
    std::size_t size = 1;
    for (auto frame = frames.rbegin(); frame != frames.rend() && size < result.size(); ++frame) {
        if (frame->kind == ContextKind::call) {
            result[size++] = frame->site;
        }
    }
    return result;
}

}  // namespace plait::runtime
