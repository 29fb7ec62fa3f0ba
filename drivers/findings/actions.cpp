#include "drivers/findings/actions.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <string_view>
#include <vector>

#include "drivers/findings/operand_routes.hpp"
#include "runtime/protocol/reserved_keys.hpp"

namespace plait::drivers {
namespace {

using runtime::EventKind;
using runtime::EventRecord;

/// Whether "locks m" says all that "locks m in pthread_mutex_lock" would.
bool goes_without_saying(const EventRecord& event, std::string_view callee) {
    if (callee.starts_with("std::") && !event.operation.hidden && !is_access(event) &&
        event.operation.kind != EventKind::free) {
        return callee.find("wait") == std::string_view::npos && callee != "std::call_once";
    }
    switch (event.operation.kind) {
        case EventKind::create: return callee.ends_with("_create");
        case EventKind::join: return callee.ends_with("_join");
        case EventKind::lock: return callee.ends_with("_lock");
        case EventKind::unlock: return callee.ends_with("_unlock");
        case EventKind::free:
            return callee == "free" || callee.starts_with("operator delete") || callee == "munmap";
        default: return false;
    }
}

/// The bits that a load uses: some of them for a bit-field, and none for a copy.
runtime::Bits used_bits(const runtime::Trace& trace, const EventRecord& event) {
    const auto& operation = event.operation;
    return operation.kind == EventKind::load && operation.required != 0
               ? trace.terms[operation.required].constant
               : runtime::low_bits(8 * operation.size);
}

std::string page_action(const Vocabulary& words, const EventRecord& event) {
    constexpr std::array verbs{"unmaps", "forbids access to", "allows only reads of",
                               "allows writes to", "discards"};
    const std::uint32_t count = event.operation.page_count;
    return fmt::format("{} {} {} at {}",
                       verbs.at(static_cast<std::size_t>(event.operation.page_change)), count,
                       count == 1 ? "page" : "pages", words.memory.object(event.address));
}

std::string bare_action(const Vocabulary& words, const EventRecord& event) {
    const std::string target = target_of(words, event);
    switch (event.operation.kind) {
        case EventKind::create: return "starts " + words.names.thread(event.address);
        case EventKind::join: return "joins " + words.names.thread(event.address);
        case EventKind::load: return "reads " + target;
        case EventKind::store: return "writes " + target;
        case EventKind::update: return "updates " + target;
        case EventKind::commit: return "commits its store to " + target;
        case EventKind::fence: return "passes a fence";
        case EventKind::free:
            if (const runtime::ObjectRecord* object = words.names.object_at(event.address);
                object != nullptr && object->is_mapping) {
                return "unmaps " + words.memory.object(event.address);
            }
            return (event.operation.local ? "leaves the scope of " : "frees ") +
                   words.memory.object(event.address);
        case EventKind::pages: return page_action(words, event);
        case EventKind::allocate: return "allocates " + words.memory.object(event.address);
        case EventKind::lock: return "locks " + target;
        case EventKind::try_lock: return (event.read != 0 ? "locks " : "fails to lock ") + target;
        case EventKind::unlock: return "unlocks " + target;
        case EventKind::barrier_arrive: return "arrives at " + target;
        case EventKind::barrier_leave: return "passes " + target;
        default: return "gets here";
    }
}

std::string describe_premise(const Vocabulary& words, const EventRecord& event,
                             const std::string& callee) {
    if (event.operation.kind == EventKind::input) {
        return fmt::format("gets {} from {}", value_of_input(event),
                           callee.empty() ? "an input" : callee);
    }
    const std::string call = callee.empty() ? "" : " in " + callee;
    if (event.address == runtime::failures_key) {
        return "runs out of memory" + call;
    }
    const std::string block = words.memory.object(event.address - runtime::block_keys);
    return event.wrote ? "frees " + block
                       : fmt::format("gets the address of {} again{}", block, call);
}

}  // namespace

bool is_premise(const EventRecord& event) {
    const auto& operation = event.operation;
    return operation.kind == EventKind::input ||
           (operation.hidden && event.address == runtime::failures_key && event.wrote) ||
           (operation.hidden && runtime::is_block_key(event.address) &&
            operation.order != runtime::MemoryOrder::relaxed);
}

std::string value_of_input(const EventRecord& input) {
    const auto bits = static_cast<std::uint64_t>(input.written);
    switch (input.operation.input_format) {
        case runtime::InputFormat::signed_integer:
            return fmt::to_string(static_cast<std::int64_t>(bits));
        case runtime::InputFormat::binary32:
            return fmt::to_string(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
        case runtime::InputFormat::binary64: return fmt::to_string(std::bit_cast<double>(bits));
        case runtime::InputFormat::unsigned_integer: break;
    }
    return fmt::to_string(bits);
}

bool is_cancellation(const TraceNames& names, const EventRecord& event) {
    const std::string& function = names.sites()[event.site].function;
    return event.operation.hidden && event.wrote &&
           (function == "pthread_cancel" || function == "__plait_act_on_cancellation");
}

bool is_private_synchronisation(const TraceNames& names, const EventRecord& event) {
    const EventKind kind = event.operation.kind;
    // The library calls the pthread functions for the locks that a program can take too.
    const bool is_bare_lock = (kind == EventKind::lock || kind == EventKind::unlock) &&
                              !names.sites()[event.site].function.starts_with("pthread_");
    const runtime::ObjectRecord* object = names.object_at(event.address);
    return (is_bare_lock || event.operation.hidden) && object != nullptr &&
           object->kind != runtime::ObjectKind::heap &&
           !names.sites().is_users(object->made.front());
}

std::string target_of(const Vocabulary& words, const EventRecord& event) {
    const SourceMap& sites = words.names.sites();
    const frontend::Site& site = sites[event.site];
    // The site of a copy spells its target, not its source.
    const bool copied =
        event.operation.kind == EventKind::load && used_bits(words.names.trace(), event) == 0;
    if (copied || !sites.is_users(event.site) || site.kind != frontend::SiteKind::access ||
        site.text.empty()) {
        return words.memory.part(subject_of(event));
    }
    WantedPart wanted{.size = event.operation.size};
    for (const frontend::Route* route :
         routes_to(sites, event, words.names.nearest_calls(event.context, event.site))) {
        wanted.member = wanted.member.empty() ? route->member : wanted.member;
    }
    const bool is_piece =
        event.ordinal != 0 || (!is_atomic(event.operation.order) && site.operands != nullptr &&
                               site.operands->size != event.operation.size);
    const MemoryNames::Name own = words.memory.find(event.address, wanted);
    // What a wrapper calls its operand says nothing.
    return (own.is_exact && !is_piece) || words.wrappers.note(event, "").wrapped != 0 ? own.text
                                                                                      : site.text;
}

std::string describe_action(const Vocabulary& words, const EventRecord& event) {
    const TraceNames& names = words.names;
    if (runtime::is_section_key(event.address) && has_address(event.operation.kind)) {
        return event.operation.kind == EventKind::lock ? "begins an atomic section"
                                                       : "ends an atomic section";
    }
    // Tracing opens with a lock event for each mutex that the set-up left locked.
    if (event.operation.kind == EventKind::lock && event.site == names.trace().events[0].site &&
        names.trace().events[0].operation.kind == EventKind::start) {
        return "already holds " + words.memory.part(event.address);
    }
    const Origin origin = names.origin(event.context, event.site);
    const std::string callee(origin.is_in_library() ? origin.callee
                                                    : names.sites()[origin.site].text);
    if (is_premise(event)) {
        return describe_premise(words, event, callee);
    }
    if (is_cancellation(names, event)) {
        // The library keeps the thread's id in the upper half of the cell.
        return names.sites()[event.site].function == "pthread_cancel"
                   ? "cancels " + names.thread(static_cast<std::uint64_t>(event.written >> 64U))
                   : "is cancelled" + (callee.empty() ? "" : " in " + callee);
    }
    if (!origin.is_in_library() || callee.empty() || goes_without_saying(event, callee)) {
        return bare_action(words, event);
    }
    if (is_private_synchronisation(names, event)) {
        return "calls " + callee;
    }
    if (is_access(event) && event.operation.hidden) {
        return fmt::format("calls {} on {}", callee, target_of(words, event));
    }
    return fmt::format("{} in {}", bare_action(words, event), callee);
}

std::string describe_with_values(const Vocabulary& words, const EventRecord& event) {
    const TraceNames& names = words.names;
    if (!is_access(event) || !names.sites().is_users(event.site) ||
        !names.sites()[event.site].inlined_call.empty() || event.written_undefined != 0 ||
        event.ordinal != 0 ||
        used_bits(names.trace(), event) != runtime::low_bits(8 * event.operation.size)) {
        return describe_action(words, event);
    }
    const std::string target = target_of(words, event);
    const auto value = [&](runtime::Bits bits) {
        std::string text =
            words.memory.value(bits, event.operation.size, names.sites()[event.site].format);
        const runtime::ObjectRecord* block = names.object_at(static_cast<runtime::Address>(bits));
        return text == target && block != nullptr && block->kind == runtime::ObjectKind::heap
                   ? words.memory.block(*block)
                   : text;
    };
    if (event.operation.kind == EventKind::load) {
        return fmt::format("reads {}: {}", target, value(event.read));
    }
    if (event.operation.kind == EventKind::store) {
        return fmt::format("writes {} = {}", target, value(event.written));
    }
    return event.wrote ? fmt::format("updates {}: {} -> {}", target, value(event.read),
                                     value(event.written))
                       : fmt::format("fails to update {}: it is {}", target, value(event.read));
}

bool reads_a_name(const Vocabulary& words, const EventRecord& event) {
    return event.operation.kind == EventKind::load && moves_pointer(words.names, event) &&
           words.memory.is_fixed(event.address) && event.read != 0 &&
           words.memory.value(event.read, event.operation.size, frontend::ValueFormat::pointer) ==
               words.memory.find(event.address, {.size = event.operation.size}).text;
}

}  // namespace plait::drivers
