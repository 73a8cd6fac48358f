#include "device/Copier.h"

#include "heap/PinnedArrays.h"

#include <algorithm>
#include <cstring>
#include <emmintrin.h>

namespace lanework {
namespace {

/// A transfer is cut into at least this many loads, to overlap them, unless they would be too small to pay.
constexpr size_t wantedLoads = 8;
constexpr size_t minLoadBytes = size_t{2} << 20;
constexpr size_t maxPinnedArrays = 4096;
/// What one thread copies at a time, and the least that is worth several threads.
constexpr size_t strideBytes = size_t{32} << 10;
constexpr size_t sharedBytes = size_t{128} << 10;
/// Waking the threads takes longer than most copies, so they wait awake for the bus and for a short kernel.
constexpr std::chrono::milliseconds linger{2};

/// The bus reads memory faster than it reads lines that a core has written and still holds.
void copyPastCache(std::byte* to, const std::byte* from, size_t bytes) {
  constexpr size_t piece = sizeof(__m128i);
  size_t done = std::min(-reinterpret_cast<uintptr_t>(to) % piece, bytes);
  std::memcpy(to, from, done);
  for (; done + piece <= bytes; done += piece)
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + done),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done)));
  std::memcpy(to + done, from + done, bytes - done);
}

class HostCopy final : public SharedTask {
public:
  explicit HostCopy(bool bypassesCache) : bypassesCache_(bypassesCache) {}

  void add(std::byte* to, const std::byte* from, size_t bytes) {
    for (size_t done = 0; done < bytes; done += strideBytes)
      strides_.push_back({to + done, from + done, std::min(strideBytes, bytes - done)});
  }

  void work(unsigned /*participant*/) noexcept override {
    for (size_t i = next_++; i < strides_.size(); i = next_++) {
      auto [to, from, bytes] = strides_[i];
      if (bypassesCache_)
        copyPastCache(to, from, bytes);
      else
        std::memcpy(to, from, bytes);
    }
    _mm_sfence();
  }

private:
  struct Stride {
    std::byte* to;
    const std::byte* from;
    size_t bytes;
  };
  bool bypassesCache_;
  std::vector<Stride> strides_;
  std::atomic<size_t> next_ = 0;
};

} // namespace

struct Copier::Load {
  /// Some bytes of one piece.
  struct Part {
    const Piece* piece;
    size_t offset, bytes, staged;
  };
  /// One copy over the bus.
  struct Command {
    DeviceAddress address;
    size_t bytes, staged;
  };
  std::vector<Part> parts;
  std::vector<Command> commands;
  size_t bytes = 0;
};

std::vector<Copier::Load> Copier::divide(std::span<Piece* const> pieces) {
  size_t total = 0;
  for (const Piece* piece : pieces) total += piece->bytes;
  size_t capacity = std::min(queue_.staging(0).size(), std::max(minLoadBytes, total / wantedLoads / 4096 * 4096));

  std::vector<Load> loads;
  const Piece* previous = nullptr;
  bool continues = false; // Whether only padding lies between the last command and this piece.
  for (const Piece* piece : pieces) {
    continues = continues && piece->placement.follows(previous->placement);
    previous = piece;
    for (size_t offset = 0; offset < piece->bytes; continues = true) {
      DeviceAddress address = piece->placement.address + offset;
      size_t staged = loads.empty() ? capacity : loads.back().bytes;
      if (continues) staged = loads.back().commands.back().staged + (address - loads.back().commands.back().address);
      if (staged >= capacity || loads.back().parts.size() == maxPinnedArrays) {
        loads.emplace_back();
        staged = 0;
        continues = false;
      }
      Load& load = loads.back();
      size_t bytes = std::min(piece->bytes - offset, capacity - staged);
      if (!continues) load.commands.push_back({address, 0, staged});
      load.parts.push_back({piece, offset, bytes, staged});
      load.bytes = staged + bytes;
      load.commands.back().bytes = load.bytes - load.commands.back().staged;
      offset += bytes;
    }
  }
  return loads;
}

void Copier::copyOnHost(const Load& load, std::span<std::byte> staging, bool toHost) {
  bool isShared = load.bytes >= sharedBytes;
  if (isShared) pool_.start();
  std::vector<BoundArray> arrays;
  for (const Load::Part& part : load.parts)
    if (part.piece->array != nullptr) arrays.push_back({.object = part.piece->array, .written = toHost});
  PinnedArrays pins(heap_, arrays);
  pins.pin();

  HostCopy copy(isShared && !toHost);
  auto array = arrays.begin();
  for (const Load::Part& part : load.parts) {
    std::byte* host =
        part.piece->array == nullptr ? part.piece->memory : reinterpret_cast<std::byte*>(array++->address);
    if (toHost)
      copy.add(host + part.offset, &staging[part.staged], part.bytes);
    else
      copy.add(&staging[part.staged], host + part.offset, part.bytes);
  }
  if (isShared)
    pool_.run(copy, linger);
  else
    copy.work(0);
}

void Copier::upload(std::span<Piece* const> pieces) {
  std::vector<Load> loads = divide(pieces);
  for (size_t i = 0; i < loads.size(); ++i) {
    unsigned buffer = i % Queue::stagingBuffers;
    std::span<std::byte> staging = queue_.staging(buffer);
    if (i >= Queue::stagingBuffers) queue_.await(buffer);
    copyOnHost(loads[i], staging, false);
    for (Load::Command command : loads[i].commands)
      queue_.upload(staging.subspan(command.staged, command.bytes), command.address);
    if (i + Queue::stagingBuffers < loads.size()) queue_.mark(buffer);
  }
}

void Copier::download(std::span<Piece* const> pieces, const std::function<void()>& arrived) {
  std::vector<Load> loads = divide(pieces);
  size_t started = 0;
  // Waiting for the whole queue saves a command where nothing comes after a load.
  auto awaitLoad = [&](size_t i) { i + 1 < loads.size() ? queue_.await(i % Queue::stagingBuffers) : queue_.finish(); };
  auto startLoadsUpTo = [&](size_t end) {
    for (; started < std::min(end, loads.size()); ++started) {
      unsigned buffer = started % Queue::stagingBuffers;
      for (Load::Command command : loads[started].commands)
        queue_.download(command.address, queue_.staging(buffer).subspan(command.staged, command.bytes));
      if (started + 1 < loads.size()) queue_.mark(buffer);
    }
  };

  startLoadsUpTo(Queue::stagingBuffers);
  awaitLoad(0);
  arrived();
  for (size_t i = 0; i < loads.size(); ++i) {
    if (i > 0) awaitLoad(i);
    copyOnHost(loads[i], queue_.staging(i % Queue::stagingBuffers), true);
    startLoadsUpTo(i + 1 + Queue::stagingBuffers);
  }
}

} // namespace lanework
