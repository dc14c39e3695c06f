# Sourced by a check, from the repository's root. Installs this folder's tools and defines start_udl.
# shellcheck shell=bash

# install_missing installs the Debian packages after the first argument, unless that command exists.
install_missing() {
  command -v "$1" >/dev/null && return
  shift
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq -y --no-install-recommends "$@"
}

install_missing npm nodejs npm
npm ci --prefix .ci/node --silent --ignore-scripts --no-audit --no-fund

work=$(mktemp -d)
udl_pid=
stop_udl() {
  if [ -n "$udl_pid" ] && kill "$udl_pid" 2>/dev/null; then
    wait "$udl_pid" || true
  fi
  rm -rf "$work"
}
trap stop_udl EXIT
go build -o "$work/udl" ./cmd/server

# start_udl runs `udl ARGS --listen ADDRESS` in $work until the check ends, waits until it is ready, and sets udl_url.
start_udl() {
  local port
  port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close() })')
  udl_url="http://127.0.0.1:$port"
  (cd "$work" && exec ./udl "$@" --listen "127.0.0.1:$port") >"$work/udl.log" 2>&1 &
  udl_pid=$!
  for _ in $(seq 600); do
    if node -e 'fetch(process.argv[1]).then((r) => process.exit(r.ok ? 0 : 1), () => process.exit(1))' "$udl_url/ready"; then
      return
    fi
    kill -0 "$udl_pid" 2>/dev/null || break
    sleep 0.5
  done
  cat "$work/udl.log" >&2
  echo "udl $* did not become ready" >&2
  return 1
}
