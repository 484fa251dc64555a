#!/bin/sh
# Adds Rockcast to this user's applications menu, or with --remove takes it out.
script=$(command -p readlink -f "$0")
exec "${script%/*}/runtime/bin/python3.11" -I -B -m rockcast_menu "$@"
