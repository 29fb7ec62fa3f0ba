#pragma once

#include "runtime/native/thread.hpp"

/// x86-TSO: a thread's stores wait in a queue, where only its own loads see them.
namespace plait::runtime {

/// Lays the thread's buffered stores over what memory holds. True if they cover every byte.
bool forward_stores(const Thread& thread, Address address, unsigned size, Content& content);
/// Whether the mutex is locked, once the thread's own buffered unlocks are counted.
bool looks_locked(const Thread& thread, Address key);
void commit_oldest_store(Thread& thread);
/// The stores to an object that has ended will change nothing.
void orphan_stores(const Object& object);

}  // namespace plait::runtime
