#include "simd/Memory.h"

#include "simd/Arithmetic.h"
#include "simd/PrivateMemory.h"

#include <llvm/Analysis/VectorUtils.h>

namespace lanework {
namespace {

using llvm::Instruction;
using llvm::Type;
using llvm::Value;

/// Up to this many elements apart, loading everything and shuffling beats a gather.
constexpr int64_t maxShuffledStride = 4;

class AccessEmitter {
public:
  AccessEmitter(WideBuilder& builder, Instruction& access)
      : builder_(builder), access_(access), pointer_(llvm::getLoadStorePointerOperand(&access)),
        element_(llvm::getLoadStoreType(&access)), type_(builder.wideType(element_)),
        size_(access.getDataLayout().getTypeStoreSize(element_)), alignment_(llvm::getLoadStoreAlignment(&access)),
        shape_(builder.shapeOf(pointer_)), stride_(shape_.stride / size_) {}

  Value* emit() {
    bool isPacked = access_.getDataLayout().getTypeSizeInBits(element_) == 8 * llvm::bit_ceil<uint64_t>(size_);
    if (access_.isAtomic() || !isPacked) return oneByOne();
    bool isLoad = llvm::isa<llvm::LoadInst>(access_);
    bool isDense =
        !shape_.isVarying() && shape_.stride % size_ == 0 && std::abs(stride_) <= (isLoad ? maxShuffledStride : 1);
    if (!isDense) return isLoad ? gather() : scatter();
    return builder_.choose(
        builder_.holdsFor(pointer_), [&] { return isLoad ? loadDense() : storeDense(); },
        [&] { return isLoad ? rareGather() : oneByOne(); });
  }

private:
  bool canMask() const { return builder_.unit().hasMaskRegisters || canGather(); }
  bool canGather() const { return builder_.unit().hasMaskedAccess && size_ >= 4; }
  Value* stored() { return builder_.vectorOf(access_.getOperand(0)); }
  Value* inMemoryOrder(Value* vector) { return stride_ < 0 ? builder_.CreateVectorReverse(vector) : vector; }

  Value* tagged(Instruction* wide) {
    wide->setAAMetadata(access_.getAAMetadata());
    if (llvm::isa<llvm::LoadInst>(wide)) wide->copyMetadata(access_, llvm::LLVMContext::MD_invariant_load);
    return wide;
  }
  Value* load(Type* type, Value* address) { return tagged(builder_.CreateAlignedLoad(type, address, alignment_)); }
  Value* store(Value* value, Value* address) { return tagged(builder_.CreateAlignedStore(value, address, alignment_)); }

  /// The address that is `offset` elements above the lowest of any lane.
  Value* above(int64_t offset) {
    int64_t lowest = std::min<int64_t>(stride_, 0) * (builder_.lanes() - 1);
    return builder_.advance(builder_.firstOf(pointer_), builder_.getInt64((lowest + offset) * size_));
  }

  Value* oneByOne() {
    Value* pointers = rebuildVector(builder_, pointer_);
    if (llvm::isa<llvm::LoadInst>(access_)) return builder_.forEachLane(access_, pointers);
    return builder_.forEachLane(access_, {stored(), pointers});
  }

  Value* loadDense() {
    if (stride_ == 0) return builder_.splat(load(element_, above(0)));
    if (builder_.isFull() || (isInterleaved(access_) && stride_ == 1)) return loadSpan();
    if (std::abs(stride_) == 1 && canMask())
      return inMemoryOrder(
          tagged(builder_.CreateMaskedLoad(type_, above(0), alignment_, inMemoryOrder(builder_.mask()))));
    // What lies between two elements of an array is in the array.
    Value* ends = builder_.getIntN(builder_.lanes(), 1 | uint64_t{1} << (builder_.lanes() - 1));
    Value* endsActive = builder_.CreateICmpEQ(builder_.CreateAnd(builder_.bitsOf(builder_.mask()), ends), ends);
    return builder_.choose(endsActive, [&] { return loadSpan(); }, [&] { return gather(); });
  }

  // The last piece overlaps the one before, so as to end at the last lane's element.
  Value* loadSpan() {
    int64_t lanes = builder_.lanes(), distance = std::abs(stride_);
    int64_t lastStart = (lanes - 1) * distance + 1 - lanes;
    llvm::SmallVector<Value*> pieces;
    for (int64_t piece = 0; piece < distance; ++piece)
      pieces.push_back(load(type_, above(std::min(piece * lanes, lastStart))));
    if (distance == 1) return inMemoryOrder(pieces.front());
    llvm::SmallVector<int> picks;
    for (int64_t lane = 0; lane < lanes; ++lane) {
      int64_t piece = lane * distance / lanes;
      picks.push_back(piece * lanes + lane * distance - std::min(piece * lanes, lastStart));
    }
    return inMemoryOrder(builder_.CreateShuffleVector(llvm::concatenateVectors(builder_, pieces), picks));
  }

  Value* rareGather() { return canGather() ? gather() : oneByOne(); }

  Value* gather() {
    Value *pointers = rebuildVector(builder_, pointer_), *mask = builder_.mask();
    // LLVM would branch on each lane. Inactive lanes read an active lane's element instead.
    if (!canGather() && !builder_.isFull()) {
      Value* spare = builder_.extract(pointers, builder_.lowestLane(mask));
      pointers = builder_.CreateSelect(mask, pointers, builder_.splat(spare));
      mask = builder_.fullMask();
    }
    return tagged(builder_.CreateMaskedGather(type_, pointers, alignment_, mask, llvm::Constant::getNullValue(type_)));
  }

  Value* storeDense() {
    Value* mask = builder_.mask();
    if (stride_ == 0) return store(builder_.laneOf(access_.getOperand(0), builder_.highestLane(mask)), above(0));
    auto storeAll = [&] { return store(inMemoryOrder(stored()), above(0)); };
    auto storeMasked = [&] {
      return tagged(builder_.CreateMaskedStore(inMemoryOrder(stored()), above(0), alignment_, inMemoryOrder(mask)));
    };
    if (builder_.isFull()) return storeAll();
    if (builder_.unit().hasMaskRegisters) return storeMasked();
    if (isInterleaved(access_) && stride_ == 1)
      return store(builder_.CreateSelect(mask, stored(), load(type_, above(0))), above(0));
    return builder_.choose(builder_.all(mask), storeAll, [&] { return canMask() ? storeMasked() : oneByOne(); });
  }

  Value* scatter() {
    auto scatterUnder = [&](Value* mask) {
      return tagged(builder_.CreateMaskedScatter(stored(), rebuildVector(builder_, pointer_), alignment_, mask));
    };
    if (builder_.unit().hasMaskRegisters && size_ >= 4) return scatterUnder(builder_.mask());
    if (!shape_.isExact()) return builder_.isFull() ? scatterUnder(builder_.mask()) : oneByOne();
    auto storeEach = [&] {
      Value* values = stored();
      for (unsigned lane = 0; lane < builder_.lanes(); ++lane)
        store(builder_.CreateExtractElement(values, lane), builder_.laneOf(pointer_, builder_.getInt32(lane)));
      return nullptr;
    };
    return builder_.choose(builder_.all(builder_.mask()), storeEach, [&] { return oneByOne(); });
  }

  WideBuilder& builder_;
  Instruction& access_;
  Value* pointer_;
  Type *element_, *type_;
  int64_t size_;
  llvm::Align alignment_;
  Shape shape_;
  /// In elements.
  int64_t stride_;
};

/// The reduction that combines many operands of an update into one, and the operand that changes nothing.
std::optional<std::pair<llvm::Intrinsic::ID, llvm::APInt>> reductionOf(const llvm::AtomicRMWInst& update) {
  using llvm::APInt;
  using Update = llvm::AtomicRMWInst;
  namespace intrinsic = llvm::Intrinsic;
  unsigned bits = update.getType()->getScalarSizeInBits();
  switch (update.getOperation()) {
  case Update::Add:
  case Update::Sub: return {{intrinsic::vector_reduce_add, APInt::getZero(bits)}};
  case Update::Or: return {{intrinsic::vector_reduce_or, APInt::getZero(bits)}};
  case Update::Xor: return {{intrinsic::vector_reduce_xor, APInt::getZero(bits)}};
  case Update::And: return {{intrinsic::vector_reduce_and, APInt::getAllOnes(bits)}};
  case Update::Max: return {{intrinsic::vector_reduce_smax, APInt::getSignedMinValue(bits)}};
  case Update::Min: return {{intrinsic::vector_reduce_smin, APInt::getSignedMaxValue(bits)}};
  default: return std::nullopt;
  }
}

// Lanes that update one address, and ignore what it held, need only one atomic operation between them.
Value* widenUpdate(WideBuilder& builder, llvm::AtomicRMWInst& update) {
  auto reduction = reductionOf(update);
  if (!reduction || !update.use_empty() || !builder.shapeOf(update.getPointerOperand()).isUniform())
    return builder.forEachLane(update);
  Value* operands = builder.CreateSelect(builder.mask(), builder.vectorOf(update.getValOperand()),
                                         builder.splat(builder.getInt(reduction->second)));
  Instruction* combined = update.clone();
  combined->setOperand(0, builder.firstOf(update.getPointerOperand()));
  combined->setOperand(1, builder.CreateUnaryIntrinsic(reduction->first, operands));
  builder.Insert(combined);
  return nullptr;
}

} // namespace

Value* widenAccess(WideBuilder& builder, Instruction& access) {
  if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access)) return widenUpdate(builder, *update);
  if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(access)) return AccessEmitter(builder, access).emit();
  return builder.forEachLane(access);
}

} // namespace lanework
