// A CUDA stream with its page-locked staging buffers. Its context must be current whenever it is made, used or freed.
#pragma once

#include "device/cuda/Driver.h"

namespace lanework {

class CudaQueue final : public Queue {
public:
  explicit CudaQueue(const cuda::Driver& driver);

  cuda::Stream stream() const { return stream_.get(); }
  /// Waits for any commands that a failure left behind. False if the stream is of no more use.
  bool drain() noexcept;
  /// Says that a command is about to be queued.
  void setBusy() { busy_ = true; }

  std::span<std::byte> staging(unsigned buffer) override;
  void upload(std::span<const std::byte> from, DeviceAddress to) override;
  void download(DeviceAddress from, std::span<std::byte> to) override;
  void mark(unsigned buffer) override;
  void await(unsigned buffer) override;
  void finish() override;

private:
  template <class Handle>
  using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cuda::Result (*)(Handle)>;

  const cuda::Driver& driver_;
  Owned<cuda::Stream> stream_;
  Owned<void*> staging_;
  std::vector<Owned<cuda::Event>> events_;
  bool busy_ = false;
};

} // namespace lanework
