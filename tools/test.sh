#!/bin/sh
# Lint runs beside the tests, on the CPU that they leave while they wait. Either one fails the run.
nice -n 19 npm run --silent lint &
lint=$!
npm run --silent jest -- "$@"
tests=$?
if ! wait "$lint"; then
  echo 'Lint or types failed: run "npm run lint".' >&2
  exit 1
fi
exit "$tests"
