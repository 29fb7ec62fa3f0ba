#pragma once

#include <array>
#include <atomic>
#include <climits>
#include <cstdint>

namespace plait::drivers {

enum class Stage : std::uint8_t { starting, instrumenting, compiling, running, debugging, done };

/// What the supervisor needs to know if the process that does the work is lost.
struct WorkerStatus {
    std::atomic<Stage> stage = Stage::starting;
    /// It has seen that it must stop, or it is past the work that limits apply to.
    std::atomic<bool> finishing = false;
    /// Under MPI.
    std::atomic<int> rank = 0;
    /// The outermost temporary folder, or empty.
    std::array<char, PATH_MAX> temporary_folder{};
};

inline WorkerStatus unsupervised_status;
/// The supervisor moves it to shared memory.
inline WorkerStatus* worker_status = &unsupervised_status;

}  // namespace plait::drivers
