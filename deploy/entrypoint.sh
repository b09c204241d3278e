#!/bin/sh
# The image's `millrace`: the name of an app runs that app, and anything else goes to the command line.
set -eu
apps=$(dirname "$0")/../dist/apps

refuse() {
  echo "$1" >&2
  exit 1
}

# The image has no PostgreSQL for a private store, and a key in a data folder would go with the container.
case " $* " in
  *' --help '* | *' -h '*) ;;
  ' sync '*) refuse 'millrace sync needs PostgreSQL for a store of its own, and the image has none. Use "start".' ;;
  ' start '*)
    missing=
    for name in MILLRACE_DATABASE_URL MILLRACE_SECRET_KEY MILLRACE_ADMIN_TOKEN; do
      [ -n "$(printenv "$name")" ] || missing="$missing $name"
    done
    [ -z "$missing" ] || refuse "millrace cannot start. In a container it keeps no store or key of its own. Set:$missing"
    ;;
esac

if [ -f "$apps/${1:-}/main.js" ]; then
  app=$1
  shift
  exec node "$apps/$app/main.js" "$@"
fi
exec node "$apps/cli/main.js" "$@"
