// Runs the compiler on a large stack. LLVM recurses deeply and a Java thread's stack may be small, so each job gets a
// thread of its own while the caller waits. Whatever needs the JVM is handed back to the caller: only it may use its
// handles, and only it may read a class that it is in the middle of initialising.
#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>

namespace lanework {

class CompilerThread {
public:
  /// Throws what the job throws. A fatal error in LLVM becomes an InternalError.
  static void run(const std::function<void(CompilerThread&)>& job);

  /// For the job: runs `request` on the calling thread, and returns or throws what it does.
  template <class Request>
  auto onCaller(const Request& request) {
    std::optional<decltype(request())> result;
    handBack([&] { result.emplace(request()); });
    return std::move(*result);
  }

private:
  void handBack(const std::function<void()>& request);
  void serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void()>* request_ = nullptr;
  std::exception_ptr requestError_;
  bool done_ = false;
};

} // namespace lanework
