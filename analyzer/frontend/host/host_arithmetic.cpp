#include "analyzer/frontend/host/host_arithmetic.h"

#include <clang/AST/Expr.h>
#include <llvm/ADT/APSInt.h>

#include <cmath>

namespace lds {
namespace {

bool is_small_integer(const clang::ASTContext& context, clang::QualType type) {
  return type->isIntegralOrEnumerationType() && context.getIntWidth(type) <= 64;
}

llvm::APSInt typed(const clang::ASTContext& context, std::int64_t value, clang::QualType type) {
  return context.MakeIntValue(static_cast<std::uint64_t>(value), type);
}

HostValue value_of(const llvm::APSInt& number) {
  return HostValue::of(number.isSigned() ? number.getSExtValue() : static_cast<std::int64_t>(number.getZExtValue()));
}

HostValue value_of(double number) { return std::isfinite(number) ? HostValue::of(number) : HostValue(); }
HostValue truth(bool holds) { return HostValue::of(std::int64_t{holds ? 1 : 0}); }

template <class Number>
HostValue apply_to_numbers(clang::BinaryOperatorKind op, const Number& a, const Number& b) {
  switch (op) {
    case clang::BO_Add: return value_of(a + b);
    case clang::BO_Sub: return value_of(a - b);
    case clang::BO_Mul: return value_of(a * b);
    case clang::BO_Div: return b == 0 ? HostValue() : value_of(a / b);
    case clang::BO_LT: return truth(a < b);
    case clang::BO_GT: return truth(a > b);
    case clang::BO_LE: return truth(a <= b);
    case clang::BO_GE: return truth(a >= b);
    case clang::BO_EQ: return truth(a == b);
    case clang::BO_NE: return truth(a != b);
    default: return {};
  }
}

HostValue apply_to_integers(clang::BinaryOperatorKind op, const llvm::APSInt& a, const llvm::APSInt& b) {
  const bool shifts = b.ult(a.getBitWidth());
  switch (op) {
    case clang::BO_Rem: return b == 0 ? HostValue() : value_of(a % b);
    case clang::BO_And: return value_of(a & b);
    case clang::BO_Or: return value_of(a | b);
    case clang::BO_Xor: return value_of(a ^ b);
    case clang::BO_Shl: return shifts ? value_of(a << b.getZExtValue()) : HostValue();
    case clang::BO_Shr: return shifts ? value_of(a >> b.getZExtValue()) : HostValue();
    default: return apply_to_numbers(op, a, b);
  }
}

HostValue displace(const clang::ASTContext& context, const HostValue& pointer, const HostValue& elements,
                   std::int64_t sign, clang::QualType type) {
  const auto count = elements.get<std::int64_t>();
  const auto size = context.getTypeSizeInCharsIfKnown(type->getPointeeType());
  if (!count || !size) return {};
  return HostValue::of(Displaced{pointer.get<Displaced>().value_or(Displaced()).bytes +
                                 (sign * (*count % (std::int64_t{1} << 32)) * size->getQuantity())});
}

}  // namespace

HostValue convert(const clang::ASTContext& context, const HostValue& value, clang::QualType from, clang::QualType to) {
  if (to->isPointerType()) return from->isPointerType() ? value : HostValue();
  if (value.get<SymbolicInt>()) return to->isIntegerType() && context.getIntWidth(to) >= 32 ? value : HostValue();
  std::optional<double> real = value.get<double>();
  if (const auto whole = value.get<std::int64_t>()) {
    if (to->isBooleanType()) return truth(*whole != 0);
    if (is_small_integer(context, to)) return value_of(typed(context, *whole, to));
    real = from->isUnsignedIntegerType() ? static_cast<double>(static_cast<std::uint64_t>(*whole))
                                         : static_cast<double>(*whole);
  }
  if (!real) return {};
  if (to->isBooleanType()) return truth(*real != 0);
  if (to->isSpecificBuiltinType(clang::BuiltinType::Float)) return value_of(static_cast<float>(*real));
  if (to->isSpecificBuiltinType(clang::BuiltinType::Double)) return value_of(*real);
  if (!is_small_integer(context, to) || std::abs(*real) >= 0x1p63) return {};
  return value_of(typed(context, static_cast<std::int64_t>(*real), to));
}

HostValue apply(const clang::ASTContext& context, clang::BinaryOperatorKind op, const HostValue& left,
                const HostValue& right, clang::QualType type) {
  if (type->isPointerType())
    return clang::BinaryOperator::isAdditiveOp(op) ? displace(context, left, right, op == clang::BO_Add ? 1 : -1, type)
                                                   : HostValue();
  if (const auto a = left.get<double>(), b = right.get<double>(); a && b) {
    const HostValue result = apply_to_numbers(op, *a, *b);
    return result.get<double>() ? convert(context, result, type, type) : result;
  }
  const auto a = left.get<std::int64_t>();
  const auto b = right.get<std::int64_t>();
  if (!a || !b || !is_small_integer(context, type)) return {};
  return apply_to_integers(op, typed(context, *a, type), typed(context, *b, type));
}

HostValue apply_math(llvm::StringRef name, const HostValue& argument) {
  const auto real = argument.get<double>();
  if (!real) return {};
  name.consume_front("__builtin_");
  name.consume_back("f");
  if (name == "ceil") return value_of(std::ceil(*real));
  if (name == "floor") return value_of(std::floor(*real));
  if (name == "round") return value_of(std::round(*real));
  return {};
}

}  // namespace lds
