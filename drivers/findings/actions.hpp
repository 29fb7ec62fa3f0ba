#pragma once

#include <string>

#include "drivers/findings/vocabulary.hpp"

/// Puts one event into words.
namespace plait::drivers {

/// Whether it is a request to cancel a thread, or a thread's acting on one.
bool is_cancellation(const TraceNames& names, const runtime::EventRecord& event);

/// Whether it is on a lock or cell of the library's own, whose name would tell the user nothing.
bool is_private_synchronisation(const TraceNames& names, const runtime::EventRecord& event);

/// The memory or the lock by its own name, or else as the user wrote it.
std::string target_of(const Vocabulary& words, const runtime::EventRecord& event);

/// Without values: "writes queue->head", "locks m in pthread_cond_wait".
std::string describe_action(const Vocabulary& words, const runtime::EventRecord& event);

/// With values, if the event's bits are those of the lvalue at its site: "writes queue->head = 3".
std::string describe_with_values(const Vocabulary& words, const runtime::EventRecord& event);

/// Whether it loads a pointer after which its target is named, so that the value is no news.
bool reads_a_name(const Vocabulary& words, const runtime::EventRecord& event);

/// What a run takes for granted, apart from its schedule: an input, an allocation that fails, or
/// either end of an address's reuse.
bool is_premise(const runtime::EventRecord& event);
std::string value_of_input(const runtime::EventRecord& input);

}  // namespace plait::drivers
