#!/bin/sh
# Accepts an Ascend server, and keeps a report of each step:
#
#     sh accept_server.sh FOLDER [EARLIER_FOLDER]
#
# With an earlier run's folder, it also fails if anything has got worse since.
# OPERATORS narrows selftest and bench to those, as --op does. BENCH_SIZE is bench's --size.

reports=${1:?give a folder for the reports}
earlier=$2
# Ending up on the emulator is a failure, unless the caller asks for it.
export ACLNN_PY_BACKEND="${ACLNN_PY_BACKEND:-npu}"
mkdir -p "$reports" || exit 2
[ -z "$earlier" ] || [ "$(cd "$earlier" && pwd -P)" != "$(cd "$reports" && pwd -P)" ] || {
    echo "The new reports would overwrite the earlier ones: give two folders." >&2
    exit 2
}
failed=

step() {
    name=$1
    shift
    aclnn-py "$@" --json >"$reports/$name.json"
    case $? in
        0) echo "$name: ok" ;;
        130) exit 130 ;;
        *) echo "$name: FAILED; see $reports/$name.json" && failed="$failed $name" ;;
    esac
    if [ -n "$earlier" ]; then
        aclnn-py compare "$earlier/$name.json" "$reports/$name.json" || failed="$failed compare-$name"
    fi
}

step doctor doctor
step memtest memtest --device all
step links bench --links ${BENCH_SIZE:+--size "$BENCH_SIZE"}
step selftest selftest --device all --save "$reports/failures" ${OPERATORS:+--op "$OPERATORS"}
step bench bench --device all ${OPERATORS:+--op "$OPERATORS"} ${BENCH_SIZE:+--size "$BENCH_SIZE"}

[ -z "$failed" ] || { echo "NOT ACCEPTED:$failed" && exit 1; }
echo "ACCEPTED, on the backend $ACLNN_PY_BACKEND"
