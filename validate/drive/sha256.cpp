#include "validate/drive/sha256.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace lds::validate {
namespace {

using Word = std::uint32_t;
using State = std::array<Word, 8>;
constexpr std::size_t kBlockBytes = 64;

/// FIPS 180-4 takes its constants from the fractions of the roots of the first primes.
template <std::size_t Size>
std::array<Word, Size> fractions_of_roots(int degree) {
  std::array<Word, Size> words{};
  for (unsigned found = 0, number = 2; found < Size; ++number) {
    unsigned divisor = 2;
    while (number % divisor != 0) ++divisor;
    if (divisor != number) continue;
    const long double root = std::pow(static_cast<long double>(number), 1.0L / degree);
    words[found++] = static_cast<Word>(std::ldexp(root - std::floor(root), 32));
  }
  return words;
}

void compress(State& state, std::string_view block) {
  static const auto kRounds = fractions_of_roots<64>(3);
  std::array<Word, 64> words{};
  for (std::size_t i = 0; i < kBlockBytes; ++i) words[i / 4] = words[i / 4] << 8 | static_cast<unsigned char>(block[i]);
  for (std::size_t i = 16; i < words.size(); ++i) {
    const Word far = words[i - 15];
    const Word near = words[i - 2];
    words[i] = words[i - 16] + words[i - 7] + (std::rotr(far, 7) ^ std::rotr(far, 18) ^ far >> 3) +
               (std::rotr(near, 17) ^ std::rotr(near, 19) ^ near >> 10);
  }
  State next = state;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto [a, b, c, d, e, f, g, h] = next;
    const Word first =
        h + (std::rotr(e, 6) ^ std::rotr(e, 11) ^ std::rotr(e, 25)) + ((e & f) ^ (~e & g)) + kRounds[i] + words[i];
    const Word second = (std::rotr(a, 2) ^ std::rotr(a, 13) ^ std::rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    next = {first + second, a, b, c, d + first, e, f, g};
  }
  std::ranges::transform(state, next, state.begin(), std::plus());
}

}  // namespace

std::string sha256(std::string_view bytes) {
  std::string padded = std::string(bytes) + '\x80';
  while (padded.size() % kBlockBytes != kBlockBytes - 8) padded += '\0';
  for (int shift = 56; shift >= 0; shift -= 8) padded += static_cast<char>(std::uint64_t{bytes.size()} * 8 >> shift);
  State state = fractions_of_roots<8>(2);
  for (std::size_t at = 0; at < padded.size(); at += kBlockBytes) compress(state, std::string_view(padded).substr(at));
  return fmt::format("{:08x}", fmt::join(state, ""));
}

}  // namespace lds::validate
