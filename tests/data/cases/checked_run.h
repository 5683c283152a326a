// Runs kernels on random input, and prints a hash of all that each writes. `lds-validate try` compares those.
#pragma once
#include <cuda_fp16.h>

#include <cstdint>
#include <cstdio>
#include <vector>

template <class T>
T* random_input(size_t count) {
  std::vector<T> values(count);
  unsigned state = 1;
  for (T& value : values) value = static_cast<float>(static_cast<int>(state = state * 1664525 + 1013904223)) / 2e9f;
  T* on_device;
  cudaMalloc(&on_device, count * sizeof(T));
  cudaMemcpy(on_device, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  return on_device;
}

// It also clears the output for the next kernel.
inline void print_hash(const char* kernel, void* output, size_t bytes) {
  std::vector<uint64_t> words(bytes / 8);
  const cudaError_t launch = cudaGetLastError();
  const cudaError_t copy = cudaMemcpy(words.data(), output, bytes, cudaMemcpyDeviceToHost);
  uint64_t hash = 0;
  for (const uint64_t word : words) hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15;
  printf("%s: %016llx, %s\n", kernel, static_cast<unsigned long long>(hash), cudaGetErrorName(launch ? launch : copy));
  cudaMemset(output, 0, bytes);
}
