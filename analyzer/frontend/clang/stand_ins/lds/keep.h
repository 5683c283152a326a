#pragma once
#pragma clang system_header

// A stand-in gives this each argument that it has no other use for. Otherwise the optimiser would delete the reads that
// feed the argument, which the real function keeps.
template <class __lds_Type>
__attribute__((device, always_inline)) inline void __lds_keep(const __lds_Type& value) {
  int words[(sizeof(value) + 3) / 4] = {};
  __builtin_memcpy(words, (const void*)&value, sizeof value);
#pragma unroll
  for (int word : words) asm volatile("" ::"r"(word));
}
