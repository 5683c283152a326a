#include "analyzer/evaluate/interpreter.h"
#include "analyzer/lowering/ir/address_map.h"

namespace lds {

Affine Interpreter::compute_primitive(Primitive primitive, const llvm::CallInst& call) {
  const Algebra math = algebra();
  const Dim3& block = context_.request.block;
  const auto axis = [&] { return constant_operand(call, 0); };
  const auto operand = [&](unsigned index) { return value_of(*call.getArgOperand(index)); };
  switch (primitive) {
    case Primitive::thread_index: {
      const std::int64_t stride = Dim3{1, block[0], block[0] * block[1]}[axis()];
      return {32, Lanes::generate(active_, [&, size = block[axis()]](unsigned lane) {
                return (first_thread_ + lane) / stride % size;
              })};
    }
    case Primitive::block_index: return block_index_[axis()];
    case Primitive::block_size: return Algebra::constant(32, block[axis()]);
    case Primitive::grid_size: {
      if (const std::optional<std::int64_t> known = context_.request.launch.grid[axis()])
        return Algebra::constant(32, *known);
      std::optional<Affine>& size = grid_size_[axis()];
      if (!size) size = math.of_symbol(32, symbols_.add({.is_size = true, .cause = {Cause::Kind::launch}}));
      return size.value();
    }
    case Primitive::cluster_size: {
      const std::optional<Dim3>& cluster = context_.request.launch.cluster;
      return cluster ? Algebra::constant(32, (*cluster)[axis()]) : unknown(call, Cause::Kind::cluster, false);
    }
    case Primitive::lane: return {32, Lanes::generate(active_, [](unsigned lane) { return lane; })};
    case Primitive::parameter: {
      const Affine offset = operand(1);
      if (!offset.is_concrete()) return math.of_symbol(width_of(call), symbols_.add(math.describe_result(&offset)));
      // Each lane may read another element of an array.
      Affine result{width_of(call)};
      for (LaneMask done = 0; done != active_;) {
        const std::int64_t at = offset.base.first(active_ & ~done);
        const LaneMask here = offset.base.where(active_, [&](std::int64_t other) { return other == at; });
        Affine element = read_parameters(constant_operand(call, 0), at, call);
        if (here == active_) return element;
        done |= here;
        result = Algebra(symbols_, done).merge(here, element, result);
      }
      return result;
    }
    case Primitive::read_lane: {
      const Affine value = operand(0);
      const Affine source = operand(1);
      if (source.is_concrete()) return math.permute(value, source.base);
      Unknown result = math.describe_result({&value, &source});
      result.varies = !math.is_uniform(source);
      return math.of_symbol(value.width, symbols_.add(result));
    }
    case Primitive::first_lane: {
      if (math.is_uniform(operand(0)) || active_lanes_->moves_as_one())
        return math.permute(operand(0), Lanes(lowest_lane(active_)));
      return math.of_symbol(width_of(call), symbols_.add({.cause = active_lanes_->cause}));
    }
    case Primitive::ballot: return ballot(operand(0), width_of(call));
    case Primitive::access: break;
  }
  llvm_unreachable("an access has no value");
}

Affine Interpreter::ballot(const Affine& condition, unsigned width) {
  if (condition.is_concrete() && active_lanes_->moves_as_one()) {
    return Algebra::constant(width, static_cast<std::int64_t>(condition.base.nonzero(active_)));
  }
  Unknown votes = algebra().describe_result(&condition);
  votes.varies = votes.is_size = false;
  votes.cause.join(active_lanes_->cause);
  return algebra().of_symbol(width, symbols_.add(votes));
}

/// One read may cover several fields of a struct.
Affine Interpreter::read_parameters(unsigned argument, unsigned offset, const llvm::Instruction& read) {
  const Algebra math = algebra();
  const unsigned width = width_of(read);
  const unsigned bytes = llvm::divideCeil(width, 8);
  Affine whole = Algebra::constant(width, 0);
  unsigned covered = 0;
  for (const auto& [index, field] : llvm::enumerate(context_.request.parameters)) {
    if (field.argument != argument || field.offset < offset || field.offset + field.bytes > offset + bytes) continue;
    const Lanes place(std::int64_t{1} << (8 * (field.offset - offset)));
    whole = math.add(whole, math.scale(math.extend(parameter(index), width, false), place));
    covered += field.bytes;
  }
  return covered == bytes ? whole : unknown(read, Cause::Kind::argument, false);
}

Affine Interpreter::parameter(unsigned index) {
  const Parameter& field = context_.request.parameters[index];
  const Launch& launch = context_.request.launch;
  const unsigned width = field.bytes * 8;
  context_.profile.parameters_read.insert(index);
  if (const auto known = launch.values.find(index); known != launch.values.end())
    return Algebra::constant(width, known->second);

  std::optional<Affine>& value = parameters_[index];
  if (value) return *value;
  const bool is_pointer = field.type == Parameter::Type::pointer;
  const Cause cause{Cause::Kind::argument, nullptr, index < 64 && !is_pointer ? std::uint64_t{1} << index : 0};
  const SymbolId symbol = symbols_.add(
      {.is_size = !is_pointer, .cause = cause, .buffer = is_pointer ? std::optional(index) : std::nullopt});
  Affine unknown_value = algebra().of_symbol(width, symbol, is_pointer ? kAllocationAlignment : 1);
  if (const auto moved = launch.displacements.find(index); moved != launch.displacements.end())
    unknown_value.base = Lanes(moved->second);
  return value.emplace(unknown_value);
}

}  // namespace lds
