#!/usr/bin/env bash
# run.sh BUILD YEAR: builds ordinary.cpp with that year's DPC++, and runs it on Falx. With 2025's it
# also runs DPC++'s own Level Zero adapters on the test driver, which keeps that driver honest.
set -euo pipefail
build=$1 year=$2
dpcpp=$build/../dpcpp-$year intel=$build/../dpcpp-2025 drivers=$build/../drivers
if [[ ! -x $dpcpp/bin/icpx || ! -d $intel || ! -d $drivers ]]; then
  echo "Skipped: DPC++ $year is not installed. \"./dev test --clients\" installs it."
  exit 77
fi

program=$build/tests/bin/client_$year source=$(dirname "$0")/ordinary.cpp flags=(-fsycl -O1)
((year < 2025)) || flags+=(-DREPLAYS_GRAPH)
[[ $program -nt $source ]] || "$dpcpp/bin/icpx" "${flags[@]}" "$source" -o "$program"

export LD_LIBRARY_PATH=$dpcpp/lib:$intel/lib:$drivers/lib OCL_ICD_VENDORS=$intel/etc/OpenCL/vendors
export ZE_ENABLE_ALT_DRIVERS=$build/tests/lib/libze_test_driver.so

# expect TEXT COMMAND...
expect() {
  local output
  if output=$(env "${@:2}" 2>&1) && [[ $output == *"$1"* && $output == *": ok"* &&
    $output != *"broken rule"* ]]; then
    echo "passed: ${*:2}"
  else
    printf 'failed: %s\n%s\n' "${*:2}" "$output"
    exit 1
  fi
}

on_falx=(FALX_LOG=loader "$build/bin/falx-run" "$program" graph)
((year < 2025)) || expect "opencl: loaded" 'ONEAPI_DEVICE_SELECTOR=opencl:*' "${on_falx[@]}"
export ONEAPI_DEVICE_SELECTOR='level_zero:*'
for v2 in 0 1; do
  expect "Level Zero v$((v2 + 1)): ok" SYCL_UR_USE_LEVEL_ZERO_V2=$v2 "${on_falx[@]}"
  ((year < 2025)) || expect "over Level-Zero" SYCL_UR_USE_LEVEL_ZERO_V2=$v2 "$program"
done
