__global__ void column(float* out, int n) {
  __shared__ float tile[32][32];
  const int x = blockIdx.x * 32 + threadIdx.x;
  tile[0][threadIdx.x] = x;
  __syncthreads();
  if (x < n) out[x] = tile[threadIdx.x][0];
}

void launch(float* out) { column<<<32, 32>>>(out, 1000); }
