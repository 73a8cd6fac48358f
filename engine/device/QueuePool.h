// Keeps an accelerator's idle queues, because their page-locked buffers take milliseconds to make.
#pragma once

#include <list>
#include <mutex>

namespace lanework {

/// A DeviceQueue's `drain` waits for its commands, and is false if the queue is of no more use.
template <class DeviceQueue>
class QueuePool {
public:
  class Loan {
  public:
    /// `arguments` make a queue if none is idle.
    template <class... Arguments>
    explicit Loan(QueuePool& pool, Arguments&... arguments) : pool_(pool) {
      std::unique_lock lock(pool.mutex_);
      if (!pool.idle_.empty()) queue_.splice(queue_.end(), pool.idle_, pool.idle_.begin());
      lock.unlock();
      if (queue_.empty()) queue_.emplace_back(arguments...);
    }
    Loan(const Loan&) = delete;
    ~Loan() {
      if (!queue().drain()) return;
      std::scoped_lock lock(pool_.mutex_);
      if (pool_.idle_.size() < maxIdle) pool_.idle_.splice(pool_.idle_.begin(), queue_);
    }

    DeviceQueue& queue() { return queue_.front(); }

  private:
    QueuePool& pool_;
    std::list<DeviceQueue> queue_;
  };

  /// No queue may be on loan.
  void clear() { idle_.clear(); }

private:
  static constexpr size_t maxIdle = 16;

  std::mutex mutex_;
  std::list<DeviceQueue> idle_;
};

} // namespace lanework
