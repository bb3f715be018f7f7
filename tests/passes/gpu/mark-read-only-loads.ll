; DEFINE: %{mark} = falx-opt %s --passes=mark-read-only-loads --pointer=0:16:1
; RUN: %{mark} --pointer=8:16:2 --fills-device | FileCheck %s
; RUN: %{mark} --pointer=8:16:2 --target=hip:gfx90a | FileCheck %s
; CHECK: %x = load float, ptr %in, align 4, !invariant.load
; CHECK: %y = load float, ptr %out, align 4{{$}}

; Not if the two may overlap, nor in a kernel that starts while the one before may still write.
; RUN: %{mark} --pointer=8:16:1 --fills-device | FileCheck %s --check-prefix=NONE
; RUN: %{mark} --pointer=8:16:0 --fills-device | FileCheck %s --check-prefix=NONE
; RUN: %{mark} --pointer=8:16:2 | FileCheck %s --check-prefix=NONE
; Nor if the kernel can hear of writes from outside.
; RUN: sed 's/;fence/fence/' %s > %t.ll
; RUN: falx-opt %t.ll --passes=mark-read-only-loads --pointer=0:16:1 --pointer=8:16:2 \
; RUN:   --fills-device | FileCheck %s --check-prefix=NONE
; NONE: %x = load float, ptr %in, align 4{{$}}

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %at_in = getelementptr inbounds i8, ptr %closure, i64 8
  %in = load ptr, ptr %at_in
  ;fence acquire
  %x = load float, ptr %in
  %y = load float, ptr %out
  %sum = fadd float %x, %y
  store float %sum, ptr %out
  ret void
}
