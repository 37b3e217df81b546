#!/usr/bin/env bash
# Prints the widened IR of a kernel with many barriers.
#
# Usage: many_barriers.sh COUNT plain|conditional
set -euo pipefail
cat <<END
declare i32 @falx.sub_group_id() memory(none) speculatable
declare i64 @falx.group_id(i32) memory(none) speculatable
declare void @falx.barrier() convergent
define void @kernel(ptr %a) {
  %group = call i64 @falx.group_id(i32 0)
  %vector = call i32 @falx.sub_group_id()
  %spare = icmp ugt i32 %vector, 2
  br i1 %spare, label %step$1, label %step0
END
for ((step = 0; step < $1; ++step)); do
  wanted=true
  [[ $2 == plain ]] || wanted=%wanted$step
  cat <<END
step$step:
  %wanted$step = icmp ne i64 %group, $step
  br i1 $wanted, label %wait$step, label %step$((step + 1))
wait$step:
  store i32 $step, ptr %a
  call void @falx.barrier()
  br label %step$((step + 1))
END
done
echo "step$1: ret void }"
