# Starts set_up.py in the background, if it is time to: sh set_up.sh HOST VERSION
# Prints how things stand, as a JSON string.
#
# VERSION.wait holds one line: the time before which nothing is tried again, and that string.

host=$1 version=$2
root=$(cd "${0%/*}" && pwd) data=$CLAUDE_PLUGIN_DATA
wait_file=$data/$version.wait
attempt_seconds=300 # If an attempt dies without a word, the next one starts after this long.
download_retry_seconds=3600
now=$(date +%s)

if read -r until message <"$wait_file" && [ "$now" -lt "$until" ]; then
    printf %s "$message"
    exit
fi

# Away from the project, whose .python-version, uv.toml and modules must have no say.
umask 077
if ! { mkdir -p "$data" && cd "$data" && [ -w . ]; }; then
    echo "\"otw cannot set itself up, since it cannot write to the plugin's data folder.\""
    exit
fi

find_uv() {
    for uv in "$(command -v uv)" "$HOME/.local/bin/uv" "$HOME/.cargo/bin/uv"; do
        [ -x "$uv" ] && return
    done
    return 1
}

find_python() {
    for python in python3 python python3.14 python3.13 python3.12 python3.11 py; do
        command -v "$python" >/dev/null &&
            "$python" -I -c 'import ensurepip, tomllib, venv' >/dev/null && return
    done
    return 1
}

if find_uv; then
    set -- "$uv" run --no-project --python '>=3.11' python -I "$root/set_up.py" --uv "$uv"
elif find_python; then
    set -- "$python" -I "$root/set_up.py"
else
    echo '"otw needs uv, or Python 3.11 or newer with its venv module, and found neither on the PATH."'
    exit
fi

message='"otw is setting itself up in the background, which takes a minute or two."'
echo "$((now + attempt_seconds)) $message" >"$wait_file"
echo "$message"

# set_up.py records its own failures. This records one to start it, as when uv gets no Python.
unstarted="$((now + download_retry_seconds)) \"otw could not start Python 3.11 or newer to set itself \
up, and tries again in an hour. See setup.log in the plugin's data folder.\""
# shellcheck disable=SC2016
attempt='file=$1 line=$2; shift 2; "$@" || echo "$line" >"$file"'
detach=$(command -v setsid || command -v nohup)
${detach:+"$detach"} sh -c "$attempt" sh "$wait_file" "$unstarted" "$@" "$host" "$data" "$version" \
    >>setup.log 2>&1 &
