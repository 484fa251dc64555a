#!/bin/sh
# -I keeps the user's own Python settings and packages out; -B leaves this folder as it is.
script=$(command -p readlink -f "$0")
exec "${script%/*/*}/runtime/bin/python3.11" -I -B -m rockcast_start "$@"
