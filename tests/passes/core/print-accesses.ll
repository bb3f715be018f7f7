; RUN: falx-opt --kind=nd_range --dimensions=2 --local-size=16,4 --constant=16:4:100 \
; RUN:   --passes=print-accesses %s | FileCheck %s --match-full-lines

define void @__falx_entry(ptr %closure) {
start:
  %own = alloca [8 x i32]
  ; CHECK: ; read %closure
  ; CHECK-NEXT: ; origin: constant
  %matrix = load ptr, ptr %closure
  %at_other = getelementptr i8, ptr %closure, i64 8
  %other = load ptr, ptr %at_other
  %at_n = getelementptr i8, ptr %closure, i64 16
  %n = load i32, ptr %at_n
  %width = sext i32 %n to i64
  %x = call i64 @__falx_local_id(i32 0)
  %y = call i64 @__falx_local_id(i32 1)

  ; CHECK: ; write %cell
  ; CHECK-NEXT: ; origin: local
  ; CHECK-NEXT: ; stride on axis 0: 4
  ; CHECK-NEXT: ; stride on axis 1: 64
  ; CHECK-NEXT: ; bytes: ((4 * local_id0 + 64 * local_id1) + 0..3) = 0..255
  %tile = call ptr @__falx_local_base()
  %cell = getelementptr [16 x float], ptr %tile, i64 %y, i64 %x
  store float 0.0, ptr %cell

  ; CHECK: ; update %before
  ; CHECK-NEXT: ; origin: captured at 8
  ; CHECK-NEXT: ; stride on axis 0: -8
  ; CHECK-NEXT: ; stride on axis 1: 0
  ; CHECK-NEXT: ; bytes: {{.*}} = -120..7
  %back = sub i64 0, %x
  %before = getelementptr i64, ptr %other, i64 %back
  %index = atomicrmw add ptr %before, i64 1 monotonic

  ; CHECK: ; read %gathered
  ; CHECK-NEXT: ; origin: captured at 0
  ; CHECK-NEXT: ; stride on axis 0: unknown
  ; CHECK-NEXT: ; stride on axis 1: unknown
  ; CHECK-NEXT: ; bytes: unknown
  %gathered = getelementptr ptr, ptr %matrix, i64 %index
  %loaded = load ptr, ptr %gathered

  ; An index of one byte has bounds, whatever it is.
  ; CHECK: ; read %loaded
  ; CHECK-NEXT: ; origin: unknown
  ; CHECK: ; write %bin
  ; CHECK: ; bytes: {{.*}} = 0..1023
  %byte = load i8, ptr %loaded
  %number = zext i8 %byte to i64
  %bin = getelementptr i32, ptr %other, i64 %number
  store i32 1, ptr %bin

  ; CHECK: ; write %own
  ; CHECK-NEXT: ; origin: private
  ; CHECK: ; bytes: {{.*}} = 0..31
  ; CHECK: ; read %either
  ; CHECK-NEXT: ; origin: captured at {{0|8}} or captured at {{0|8}}
  ; CHECK: ; bytes: unknown
  %is_wide = icmp sgt i32 %n, 9
  %either = select i1 %is_wide, ptr %matrix, ptr %other
  call void @llvm.memcpy(ptr %own, ptr %either, i64 32, i1 false)

  ; An index that wraps may be anything in its type.
  ; CHECK: ; write %wrapped
  ; CHECK: ; bytes: {{.*}} = -128..127
  %high = add i64 %x, 120
  %small = trunc i64 %high to i8
  %wrapped = getelementptr i8, ptr %other, i8 %small
  store i8 0, ptr %wrapped
  br label %loop

  ; CHECK: ; read %element
  ; CHECK-NEXT: ; origin: captured at 0
  ; CHECK-NEXT: ; stride on axis 0: (4 * (sext i32 %n to i64)){{.*}}
  ; CHECK-NEXT: ; stride on axis 1: 0
  ; CHECK-NEXT: ; stride in %loop: 4
  ; CHECK-NEXT: ; bytes: {{.*}}closure[16:4]{{.*}} = 0..6399
loop:
  %k = phi i64 [0, %start], [%next, %loop]
  %row = mul i64 %x, %width
  %place = add i64 %row, %k
  %element = getelementptr float, ptr %matrix, i64 %place
  %value = load float, ptr %element
  %next = add nuw nsw i64 %k, 1
  %again = icmp slt i64 %next, %width
  br i1 %again, label %loop, label %done
done:
  ret void
}
