; RUN: falx-opt --kind=nd_range --passes=simplify %s | FileCheck %s

; Threading the second branch would give each side a barrier of its own.
; CHECK: store i32 6, ptr %out
; CHECK: call void @__falx_barrier()
; CHECK-NOT: call void @__falx_barrier()
define void @__falx_entry(ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %i = call i64 @__falx_local_id(i32 0)
  %is_first = icmp eq i64 %i, 0
  br i1 %is_first, label %before, label %wait
before:
  %six = mul i32 2, 3
  store i32 %six, ptr %out
  br label %wait
wait:
  call void @__falx_barrier()
  br i1 %is_first, label %after, label %done
after:
  store i32 7, ptr %out
  br label %done
done:
  ret void
}
