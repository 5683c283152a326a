#include "analyzer/evaluate/algebra.h"

#include <llvm/ADT/APInt.h>
#include <llvm/IR/Instructions.h>

#include <catch2/catch.hpp>
#include <functional>

#include "tests/support/random.h"

namespace lds::test {
namespace {

using llvm::APInt;
using Op = llvm::Instruction;

constexpr LaneMask kLanes = 0b10111;

struct Operation {
  std::string name;
  std::function<Affine(const Algebra&, const Affine&, const Affine&)> symbolic;
  std::function<APInt(const APInt&, const APInt&)> reference;
  bool needs_small_operand = false;
};

std::vector<Operation> operations() {
  std::vector<Operation> all = {
      {"mul", [](auto& m, auto& a, auto& b) { return m.multiply(a, b); }, [](auto& a, auto& b) { return a * b; }},
      {"udiv", [](auto& m, auto& a, auto& b) { return m.divide(a, b, false); },
       [](auto& a, auto& b) { return a.udiv(b); }, true},
      {"sdiv", [](auto& m, auto& a, auto& b) { return m.divide(a, b, true); },
       [](auto& a, auto& b) { return a.sdiv(b); }, true},
      {"urem", [](auto& m, auto& a, auto& b) { return m.remainder(a, b, false); },
       [](auto& a, auto& b) { return a.urem(b); }, true},
      {"srem", [](auto& m, auto& a, auto& b) { return m.remainder(a, b, true); },
       [](auto& a, auto& b) { return a.srem(b); }, true},
      {"shl", [](auto& m, auto& a, auto& b) { return m.shift(Op::Shl, a, b); },
       [](auto& a, auto& b) { return a.shl(b); }, true},
      {"lshr", [](auto& m, auto& a, auto& b) { return m.shift(Op::LShr, a, b); },
       [](auto& a, auto& b) { return a.lshr(b); }, true},
      {"ashr", [](auto& m, auto& a, auto& b) { return m.shift(Op::AShr, a, b); },
       [](auto& a, auto& b) { return a.ashr(b); }, true},
      {"and", [](auto& m, auto& a, auto& b) { return m.bitwise(Op::And, a, b); },
       [](auto& a, auto& b) { return a & b; }},
      {"or", [](auto& m, auto& a, auto& b) { return m.bitwise(Op::Or, a, b); }, [](auto& a, auto& b) { return a | b; }},
      {"xor", [](auto& m, auto& a, auto& b) { return m.bitwise(Op::Xor, a, b); },
       [](auto& a, auto& b) { return a ^ b; }},
      {"zext", [](auto& m, auto& a, auto&) { return m.extend(a, 64, false); },
       [](auto& a, auto&) { return a.zext(64); }},
      {"sext", [](auto& m, auto& a, auto&) { return m.extend(a, 64, true); },
       [](auto& a, auto&) { return a.sext(64); }},
  };
  for (const auto predicate : llvm::ICmpInst::predicates()) {
    all.push_back({llvm::CmpInst::getPredicateName(predicate).str(),
                   [=](auto& m, auto& a, auto& b) { return m.compare(predicate, a, b); },
                   [=](auto& a, auto& b) { return APInt(1, llvm::ICmpInst::compare(a, b, predicate) ? 1 : 0); }});
  }
  return all;
}

APInt value_at(const Affine& value, unsigned lane, std::array<std::uint64_t, 2> symbols) {
  auto sum = static_cast<std::uint64_t>(value.base[lane]);
  for (const Term& term : value.terms) sum += term.factor[lane] * symbols.at(term.symbol);
  return APInt(64, sum).trunc(value.width);
}

Affine random_value(Random& random, const Algebra& math, unsigned width) {
  const auto edge = random.pick<std::int64_t>(
      {0, 0, 1000, -1000, (std::int64_t{1} << (width - 2)) + ((std::int64_t{1} << (width - 2)) - 400)});
  const std::int64_t stride = random.pick({0, 1, 4, 32});
  const std::int64_t base = edge + random.between(-20, 20);
  Affine value = math.concrete(width, Lanes::generate(kLanes, [&](unsigned lane) { return base + (stride * lane); }));
  for (const SymbolId symbol : {0, 1})
    value = math.add(value, math.of_symbol(width, symbol, random.pick({0, 0, 1, -1, 3, 8, 64, -96})));
  return value;
}

TEST_CASE("an operation that gives an affine result is right for every value of the symbols") {
  Random random(1);
  for (const Operation& operation : operations()) {
    int affine_results = 0;
    for (int round = 0; round < 600; ++round) {
      Symbols symbols;
      symbols.add_counted({.count = 3});
      symbols.add_counted({.count = 5});
      const Algebra math(symbols, kLanes);
      const unsigned width = random.pick({8U, 32U, 32U, 64U});
      const Affine a = random_value(random, math, width);
      Affine b = operation.needs_small_operand ? Algebra::constant(width, random.between(1, 7))
                                               : random_value(random, math, width);
      if (random.one_in(2)) b.terms.clear();
      const Affine result = operation.symbolic(math, a, b);
      if (math.unknown_lanes(result) != 0) continue;
      affine_results += a.is_concrete() ? 0 : 1;
      bool agrees = true;
      for (std::uint64_t point = 0; point < 15; ++point) {
        const std::array at = {point % 3, point / 3};
        for (const unsigned lane : EachLane(kLanes)) {
          agrees &= value_at(result, lane, at) == operation.reference(value_at(a, lane, at), value_at(b, lane, at));
        }
      }
      INFO(operation.name << ", round " << round);
      REQUIRE(agrees);
    }
    INFO(operation.name);
    CHECK(affine_results > 3);
  }
}

}  // namespace
}  // namespace lds::test
