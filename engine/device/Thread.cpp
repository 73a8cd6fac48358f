#include "device/Thread.h"

#include "support/Error.h"

#include <csignal>
#include <system_error>

namespace lanework {

Thread::Thread(const char* name, size_t stackBytes, std::function<void()> body) : name_(name), body_(std::move(body)) {
  auto start = [](void* argument) -> void* {
    auto& self = *static_cast<Thread*>(argument);
    // Faults stay open, so that the JVM can still report a crash here.
    sigset_t blocked;
    sigfillset(&blocked);
    for (int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
    pthread_setname_np(pthread_self(), self.name_);
    self.body_();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes);
  int error = pthread_create(&thread_, &attributes, start, this);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw DeviceError("cannot start a thread: " + std::generic_category().message(error));
}

Thread::~Thread() { pthread_join(thread_, nullptr); }

} // namespace lanework
