; DEFINE: %{opt} = falx-opt %s --passes=lower-texture-units
; RUN: %{opt} --target=cuda:sm_90 | FileCheck %s --check-prefix=UNITS
; RUN: %{opt} --target=cpu:x86-64-v3 | FileCheck %s --check-prefix=PLAIN --implicit-check-not=call

; UNITS: asm "tex.3d.v4.f32.f32 {$0, $1, $2, $3}, [$4, {$5, $6, $7, $7}];"{{.*}} #[[READS:[0-9]+]]
; UNITS: suld.b.2d.v2.b32.zero {$0, $1}, [$4, {$6, $7}]{{.*}}(i64 9, i32 8, i32 24, i32 4, i32 0) #[[READS]]
; UNITS: asm sideeffect {{.*}}sust.b.2d.b8.zero [$4, {$6, $7}], {narrow}
; UNITS: #[[READS]] = {{.*}}memory(inaccessiblemem: read)
; PLAIN: store i32 1
define void @body(ptr %launch, ptr %closure) {
  %out = load ptr, ptr %closure
  %has = call i1 @__falx_has_texture_units()
  br i1 %has, label %units, label %plain
units:
  call void @__falx_sample_texture(i64 7, i1 true, i1 true, float 1.0, float 2.0, float 3.0, ptr %out)
  call void @__falx_read_surface(i64 9, i1 false, i32 8, i32 3, i32 4, i32 0, ptr %out)
  call void @__falx_write_surface(i64 9, i1 false, i32 8, i32 3, i32 4, i32 0, ptr %out)
  ret void
plain:
  store i32 1, ptr %out
  ret void
}

declare i1 @__falx_has_texture_units()
declare void @__falx_sample_texture(i64, i1, i1, float, float, float, ptr)
declare void @__falx_read_surface(i64, i1, i32, i32, i32, i32, ptr)
declare void @__falx_write_surface(i64, i1, i32, i32, i32, i32, ptr)
