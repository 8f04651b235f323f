# Sourced by the other scripts: makes virtual environments under .venvs/ in the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Packages are installed uncompiled. Without a cache, each new process would compile torch again.
unset PYTHONDONTWRITEBYTECODE

TORCH=(torch==2.13.0)
TORCH_NPU=(torch==2.13.0 torch_npu==2.13.0 pyyaml transformers diffusers accelerate expecttest)

# environment NAME PYTHON PIP-ARGUMENT...: install only if the arguments or the project changed.
environment() {
    local folder=.venvs/$1 python=$2 wanted
    shift 2
    wanted="$PWD $python $* $(cksum <pyproject.toml)"
    if [[ -x $folder/bin/python && $(cat "$folder/installed" 2>/dev/null) == "$wanted" ]]; then
        "$folder/bin/python" -c 'from aclnn_py._speedups import *; exit(is_wanted() and not native)' ||
            "$folder/bin/python" scripts/build_speedups.py || true # it is optional
        return
    fi
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
        echo "aclnn_py needs Python 3.10 or later; name one in the variable PYTHON" >&2
        return 1
    fi
    echo "Setting up $folder" >&2
    "$python" -m venv --clear "$folder"
    if ! "$folder/bin/python" -m pip install --no-compile "$@" >"$folder/pip.log" 2>&1; then
        cat "$folder/pip.log" >&2
        return 1
    fi
    echo "$wanted" >"$folder/installed"
}

default_environment() {
    environment default "${PYTHON:-python3}" --editable '.[test]'
}

torch_npu_environment() {
    environment torch-npu "${PYTHON:-python3}" --editable '.[test]' "${TORCH_NPU[@]}"
}
