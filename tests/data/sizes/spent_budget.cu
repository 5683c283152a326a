// The indices follow no progression, so each of the five billion iterations would have to be run.
__global__ void products(float* out, int n) {
  __shared__ float cells[1024];
  cells[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < i; ++j) sum += cells[(i * j + threadIdx.x * i) % 1021];
  }
  out[threadIdx.x] = sum;
}

void launch(float* out) { products<<<1, 256>>>(out, 100000); }
