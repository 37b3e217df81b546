#!/usr/bin/env bash
# Translates a kernel with each switch off in turn, and fails if one leaves its variants as they were.
#
# Usage: each_switch.sh OPT_COMMAND... -- KERNEL PLAN SWITCH...
set -euo pipefail
opt=()
while [[ $1 != -- ]]; do
  opt+=("$1")
  shift
done
kernel=$2 plan=$3

translate() { "${opt[@]}" -falx-strict -passes="falx-spmd-translate<$1>" -disable-output "$kernel" | cksum; }

usual=$(translate "$plan")
status=0
for switch in "${@:4}"; do
  changed=$(translate "$plan;no-$switch")
  if [[ $changed == "$usual" ]]; then
    echo "$switch changes nothing"
    status=1
  fi
done
exit $status
