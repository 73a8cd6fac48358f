#include "device/ThreadPool.h"

#include "support/Error.h"

#include <chrono>
#include <climits>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace lanework {
namespace {

/// Long enough to bridge the gap between two passes or two calls in a loop.
constexpr std::chrono::microseconds spinTime{100};
constexpr size_t workerStackBytes = size_t{8} << 20;

void sleepWhile(std::atomic<uint32_t>& word, uint32_t value) {
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, nullptr, nullptr, 0);
}

void wake(std::atomic<uint32_t>& word, int count) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, count, nullptr, nullptr, 0);
}

/// False if it gave up.
template <class Condition>
bool spinUntil(Condition condition, std::chrono::microseconds time = spinTime) {
  if (condition()) return true;
  auto deadline = std::chrono::steady_clock::now() + time;
  do {
    __builtin_ia32_pause();
    if (condition()) return true;
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

} // namespace

ThreadPool::~ThreadPool() {
  stopping_ = true;
  ++postings_;
  wake(postings_, INT_MAX);
  threads_.clear();
}

void ThreadPool::start() {
  std::call_once(started_, [this] {
    try {
      for (unsigned participant = 1; participant < participants_; ++participant)
        threads_.emplace_back("lanework", workerStackBytes, [this, participant] { serve(participant); });
    } catch (const DeviceError&) {
      return; // Tasks never count on a worker.
    }
  });
}

void ThreadPool::run(SharedTask& task, std::chrono::microseconds linger) {
  if (linger_.load(std::memory_order_relaxed) != linger) linger_ = linger;
  for (Board& board : boards_) {
    uint32_t free = 0;
    if (!board.state.compare_exchange_strong(free, taken)) continue;
    board.task = &task;
    board.state = taken | posted;
    ++postings_;
    wakeSome();
    task.work(0);

    board.state &= ~posted;
    if (!spinUntil([&] { return (board.state & workers) == 0; }))
      for (uint32_t state = board.state |= callerAsleep; (state & workers) != 0; state = board.state)
        sleepWhile(board.state, state);
    board.state = 0;
    return;
  }
  task.work(0);
}

void ThreadPool::serve(unsigned participant) {
  for (uint32_t seen = postings_; !stopping_; seen = postings_) {
    bool helped = false;
    // Starting at different boards spreads the workers over the callers.
    for (size_t i = 0; i < boards_.size(); ++i)
      helped |= help(boards_[(i + participant) % boards_.size()], participant);
    if (helped || spinUntil([&] { return postings_ != seen; }, std::max(spinTime, linger_.load()))) continue;
    ++sleepers_;
    while (postings_ == seen) sleepWhile(postings_, seen);
    --sleepers_;
  }
}

bool ThreadPool::help(Board& board, unsigned participant) {
  uint32_t state = board.state;
  do {
    if ((state & posted) == 0) return false;
  } while (!board.state.compare_exchange_weak(state, state + 1));
  wakeSome();
  board.task->work(participant);
  board.state &= ~posted;
  if (--board.state == (taken | callerAsleep)) wake(board.state, 1);
  return true;
}

/// Each thread that joins a task wakes a few more, so the caller does not pay for waking them all.
void ThreadPool::wakeSome() {
  if (sleepers_ != 0) wake(postings_, 3);
}

} // namespace lanework
