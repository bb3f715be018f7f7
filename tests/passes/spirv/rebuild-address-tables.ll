; RUN: falx-opt %s --passes=rebuild-address-tables --target=spirv:sg16 | FileCheck %s
; CHECK: [[COPY:%.*]] = alloca [2 x ptr]
; CHECK: store [2 x ptr] [ptr @one, ptr @two], ptr [[COPY]]
; CHECK: getelementptr ptr, ptr [[COPY]], i32 %n
; CHECK: load i32, ptr @one

@one = private constant i32 1
@two = private constant i32 2
@table = private constant [2 x ptr] [ptr @one, ptr @two]

define void @body(ptr %launch, ptr %closure) {
start:
  %out = load ptr, ptr %closure
  %at_n = getelementptr inbounds i8, ptr %closure, i64 16
  %n = load i32, ptr %at_n
  %entry = getelementptr ptr, ptr @table, i32 %n
  %chosen = load ptr, ptr %entry
  %plain = load i32, ptr @one
  ret void
}
