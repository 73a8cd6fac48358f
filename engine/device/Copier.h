// Moves pieces between the host and a device through a queue's staging buffers.
//
// The pieces are cut into *loads*, each of which fits a buffer. While the bus moves one load, the host's threads copy
// the next between the other buffer and the Java heap. An array is pinned only for that copy, never while waiting for
// the device. Neighbours on the device are neighbours in the buffer, and travel in one command.
#pragma once

#include "device/Placement.h"
#include "device/ThreadPool.h"

namespace lanework {

class Copier {
public:
  Copier(LiveHeap& heap, Queue& queue, ThreadPool& pool) : heap_(heap), queue_(queue), pool_(pool) {}

  /// The queue must be idle. The last commands may still be queued on return.
  void upload(std::span<Piece* const> pieces);
  /// Leaves the queue idle. `arrived` is called once, when earlier commands have ended and before the host is written.
  void download(std::span<Piece* const> pieces, const std::function<void()>& arrived);

private:
  struct Load;

  std::vector<Load> divide(std::span<Piece* const> pieces);
  void copyOnHost(const Load& load, std::span<std::byte> staging, bool toHost);

  LiveHeap& heap_;
  Queue& queue_;
  ThreadPool& pool_;
};

} // namespace lanework
