; DEFINE: %{make} = falx-opt %s --passes=make-ptx-entry --kind=nd_range
; RUN: %{make} --fills-device --local-size=64,2 | FileCheck %s
; CHECK: define ptx_kernel void {{.*}}(ptr byval([96 x i8]) {{.*}}, ptr byval([64 x i8]) "nvvm.grid_constant" %closure)
; CHECK-NOT: griddepcontrol
; CHECK: "nvvm.reqntid"="64,2,1"

; A small launch starts early, and can store the time.
; RUN: %{make} | FileCheck %s --check-prefix=EARLY
; EARLY: call void @llvm.nvvm.griddepcontrol.wait()
; EARLY: call {{.*}} @llvm.nvvm.read.ptx.sreg.globaltimer()
; EARLY: load ptr
; EARLY: ; launch flags: 3

; RUN: %{make} --fills-device --closure-size=3969 | FileCheck %s --check-prefix=LARGE
; LARGE: define ptx_kernel void {{.*}} %launch, ptr %closure)

; The plan's limit on registers holds as far as the group still fits.
; RUN: %{make} --registers=100 --local-size=256 | FileCheck %s --check-prefix=LIMIT -DMOST=100
; RUN: %{make} --registers=100 --local-size=1024 | FileCheck %s --check-prefix=LIMIT -DMOST=64
; LIMIT: "nvvm.maxnreg"="[[MOST]]"
; LIMIT: ; plan: registers=[[MOST]]

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  store i32 1, ptr %out
  ret void
}
