#!/bin/sh
# The image's `millrace`: the name of an app runs that app, and anything else goes to the command line.
set -eu
apps=$(dirname "$0")/../dist/apps

# Outside a container these come from a data folder. Here there is no PostgreSQL to start, and a key kept there would be lost.
require() {
  missing=
  for name; do [ -n "$(printenv "$name")" ] || missing="$missing $name"; done
  [ -n "$missing" ] || return 0
  echo "millrace cannot start. In a container it keeps no store or key of its own. Set:$missing" >&2
  exit 1
}

case " $* " in
  *' --help '* | *' -h '*) ;;
  ' start '*) require MILLRACE_DATABASE_URL MILLRACE_SECRET_KEY MILLRACE_ADMIN_TOKEN ;;
  ' sync '*) require MILLRACE_DATABASE_URL MILLRACE_SECRET_KEY ;;
esac

if [ -f "$apps/${1:-}/main.js" ]; then
  app=$1
  shift
  exec node "$apps/$app/main.js" "$@"
fi
exec node "$apps/cli/main.js" "$@"
