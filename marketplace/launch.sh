# What the plugin's hooks run: sh launch.sh HOST [start|prompt]
# The second word marks the events at which the user can be told something. This runs before every
# tool call, so its usual path starts little besides otw-hook itself.

version=0.1.0
host=$1 moment=${2:-}
root=${0%/*} data=${CLAUDE_PLUGIN_DATA:?}

# The host may take an unread payload for a failure.
pass() { exec cat >/dev/null; }

# Is an otw-hook that still exists wired into this file of the host's?
wired_in() {
    [ -r "$1" ] || return
    wired=$(sed -n -e "/\"command\".*otw-hook/{
        s/.*\"command\": *\"'\{0,1\}\([^\"']*otw-hook\(\.exe\)\{0,1\}\)[\"' ].*/\1/p
        q
    }" "$1")
    [ -x "$wired" ]
}

# Then the plugin stands aside. If both ran, each event would still count once, but cost twice.
wired_directly() {
    if [ "$host" = claude ]; then
        wired_in "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json"
    else
        folder=${CODEX_HOME:-$HOME/.codex}
        wired_in "$folder/hooks.json" &&
            grep -qs 'hooks\.json:user_prompt_submit:' "$folder/config.toml"
    fi
}

case ${OTW_OFF:-0} in 0 | [Ff][Aa][Ll][Ss][Ee] | [Nn][Oo]) ;; *) pass ;; esac

# The user's own installation comes first. A relative path would lead into the project.
program=$(command -v otw-hook)
case $program in /*) ;; *) program=$data/bin/otw-hook ;; esac
direct=false
if wired_directly; then direct=true; fi

notice=
if [ "$moment" ] && [ ! -e "$data/$version/ready" ]; then
    # Once the plugin has a copy of its own, it keeps that up to date, whoever runs it.
    if [ -d "$data/bin" ] || ! { $direct || [ -x "$program" ]; }; then
        notice=$(sh "$root/set_up.sh" "$host" "$version" </dev/null 2>/dev/null)
    fi
    [ "$moment" = start ] || notice=
fi
$direct && pass

if [ -z "$moment" ] || { [ -z "$notice" ] && [ ! -e "$data/news" ]; }; then
    [ -x "$program" ] || pass
    exec "$program" "$host" 2>/dev/null
fi

reply=$("$program" "$host" 2>/dev/null || cat >/dev/null)
case $reply in
*'"systemMessage"'*) notice= ;; # A reply has room for one notice, so the news waits.
*) if mv "$data/news" "$data/news.told" 2>/dev/null; then read -r notice <"$data/news.told"; fi ;;
esac
case ${notice:+tell}$reply in
'tell{"'*) printf '{"systemMessage": %s, %s' "$notice" "${reply#?}" ;;
tell*) printf '{"systemMessage": %s}' "$notice" ;;
*) printf %s "$reply" ;;
esac
