; if (blockIdx.x * 32 + t < n) tile[t] = 0;
target triple = "nvptx64-nvidia-cuda"

@tile = external addrspace(3) global [0 x i32]

define ptx_kernel void @k(i32 %n) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %first = mul i32 %block, 32
  %x = add i32 %first, %t
  %is_inside = icmp slt i32 %x, %n
  br i1 %is_inside, label %inside, label %end
inside:
  %address = getelementptr i32, ptr addrspace(3) @tile, i32 %t
  store i32 0, ptr addrspace(3) %address
  br label %end
end:
  ret void
}
