#include "frontend/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <optional>
#include <utility>
#include <vector>

// After <utility>, which they need and do not include.
#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

#include "frontend/limits.hpp"

namespace plait::frontend {

std::size_t parallel_threads() {
    constexpr unsigned most = 8;
    return std::min(llvm::hardware_concurrency().compute_thread_count(), most);
}

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
    std::vector<std::packaged_task<void()>> tasks;
    tasks.reserve(count);
    for (std::size_t index = 0; index < count; ++index) {
        tasks.emplace_back([&work, index] { work(index); });
    }
    std::atomic<std::size_t> next = 0;
    std::vector<llvm::thread> threads(std::min(count, parallel_threads()));
    for (llvm::thread& thread : threads) {
        thread = llvm::thread(std::optional(limits::stack_bytes), [&] {
            for (std::size_t index = next++; index < count; index = next++) {
                tasks[index]();
            }
        });
    }
    std::ranges::for_each(threads, &llvm::thread::join);
    for (std::packaged_task<void()>& task : tasks) {
        task.get_future().get();
    }
}

}  // namespace plait::frontend
