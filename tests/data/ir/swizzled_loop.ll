; do tile[t ^ (i & 3)] = 0; while (++i < n);
target triple = "nvptx64-nvidia-cuda"

@tile = external addrspace(3) global [0 x i32]

define ptx_kernel void @k(i32 %n) {
start:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %key = and i32 %i, 3
  %index = xor i32 %t, %key
  %address = getelementptr i32, ptr addrspace(3) @tile, i32 %index
  store i32 0, ptr addrspace(3) %address
  %next = add i32 %i, 1
  %goes_on = icmp slt i32 %next, %n
  br i1 %goes_on, label %loop, label %end
end:
  ret void
}
