; RUN: falx-opt %s --passes=lower-ptx-atomics | FileCheck %s
; An order becomes fences, and system scope an instruction of its own.
; CHECK: fence release
; CHECK-NEXT: asm sideeffect "atom.relaxed.sys.add.u32
; CHECK-NEXT: fence acquire
; No other group sees local memory.
; CHECK-NEXT: atomicrmw add ptr %tile, i32 1 syncscope("block") monotonic

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %tile = call ptr @__falx_local_base()
  %wide = atomicrmw add ptr %out, i32 1 acq_rel
  %near = atomicrmw add ptr %tile, i32 1 monotonic
  ret void
}
