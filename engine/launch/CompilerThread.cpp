#include "launch/CompilerThread.h"

#include "device/Thread.h"
#include "support/Error.h"

#include <llvm/Support/ErrorHandling.h>

#include <utility>

namespace lanework {
namespace {

/// Address space only: pages are touched as they are needed.
constexpr size_t stackBytes = size_t{256} << 20;

std::exception_ptr errorOf(const std::function<void()>& action) {
  try {
    action();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

/// By default LLVM prints and ends the process. Unwinding through it leaks the job's memory, which is the lesser harm.
void makeFatalErrorsThrow() {
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) { throw InternalError(reason); });
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { throw std::bad_alloc(); });
}

} // namespace

void CompilerThread::run(const std::function<void(CompilerThread&)>& job) {
  static std::once_flag once;
  std::call_once(once, makeFatalErrorsThrow);
  CompilerThread self;
  std::exception_ptr error;
  {
    Thread thread("lanework-jit", stackBytes, [&] {
      error = errorOf([&] { job(self); });
      std::scoped_lock lock(self.mutex_);
      self.done_ = true;
      self.changed_.notify_one();
    });
    self.serve();
  }
  if (error) std::rethrow_exception(error);
}

void CompilerThread::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return done_ || request_ != nullptr; });
    if (done_) return;
    requestError_ = errorOf(*request_);
    request_ = nullptr;
    changed_.notify_one();
  }
}

void CompilerThread::handBack(const std::function<void()>& request) {
  std::unique_lock lock(mutex_);
  request_ = &request;
  changed_.notify_one();
  changed_.wait(lock, [&] { return request_ == nullptr; });
  if (requestError_) std::rethrow_exception(std::exchange(requestError_, nullptr));
}

} // namespace lanework
