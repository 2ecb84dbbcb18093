# Sourced by the other scripts, with $root set. install_package [EXTRAS] prepares $root/.venv and sets $python.
is_supported() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null
}

find_python() {
    for candidate in python3 python3.15 python "$(uv python find 3.15 2>/dev/null)" \
        "$(py -3.15 -c 'import sys; print(sys.executable)' 2>/dev/null)"; do
        is_supported "$candidate" && echo "$candidate" && return
    done
    echo "Python 3.15 or newer is required. Get it from https://www.python.org/downloads/, or run: uv python install 3.15" >&2
    return 2
}

install_package() {
    venv="$root/.venv"
    if ! is_supported "$venv/bin/python" && ! is_supported "$venv/Scripts/python.exe"; then
        base_python=$(find_python) || exit 2
        "$base_python" -m venv --clear "$venv" >&2 || { rm -rf "$venv"; exit 2; }
    fi
    python="$venv/bin/python"
    [ -x "$python" ] || python="$venv/Scripts/python.exe"
    stamp="$venv/installed${1:-}"
    if ! cmp -s "$root/pyproject.toml" "$stamp"; then
        echo "Installing the package into $venv" >&2
        "$python" -m pip install -q --disable-pip-version-check -e "$root${1:+[$1]}" >&2 </dev/null
        cp "$root/pyproject.toml" "$stamp"
    fi
}
