#!/usr/bin/env bash
# on_driver.sh BUILD DRIVER COMMAND...: runs a test on one of the drivers that ./dev installs beside
# the build folder, and on no other device. Every kernel that it compiles must then pass spirv-val.
#
# DRIVER is pocl, pocl_svm, intel_opencl, level_zero or level_zero_v2. The last two are the test
# driver, over PoCL, under Level Zero's parameter validation.
set -euo pipefail
build=$1 driver=$2
shift 2

packages=$build/../drivers installer="./dev test"
[[ $driver != intel_opencl ]] || packages=$build/../dpcpp-2025 installer="./dev test --clients"
if [[ ! -d $packages/etc/OpenCL/vendors ]]; then
  echo "Skipped: $driver is not installed. \"$installer\" installs it where micromamba is present."
  exit 77
fi

if [[ $driver == level_zero* && ! -f $build/tests/lib/libze_test_driver.so ]]; then
  echo "Skipped: Level Zero's headers were missing when Falx was built."
  exit 77
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export OCL_ICD_VENDORS=$packages/etc/OpenCL/vendors POCL_CACHE_DIR=$build/test-cache/pocl
export LD_LIBRARY_PATH=$packages/lib FALX_CACHE_DIR=$scratch/cache FALX_DUMP=$scratch/dump
export SYCL_BE=opencl
case $driver in
pocl_svm) export FALX_OPENCL_MEMORY=svm ;;
level_zero*)
  export SYCL_BE=$driver ZE_ENABLE_ALT_DRIVERS=$build/tests/lib/libze_test_driver.so
  export ZE_ENABLE_VALIDATION_LAYER=1 ZE_ENABLE_PARAMETER_VALIDATION=1
  ;;
esac

"$@" 2>&1 | tee "$scratch/output"
! grep -q 'test driver: broken rule' "$scratch/output" || exit 1
shopt -s nullglob
for module in "$FALX_DUMP"/*.spv; do
  spirv-val "$module" || { echo "$module is not valid SPIR-V" && exit 1; }
done
