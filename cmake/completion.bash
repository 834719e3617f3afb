# shellcheck shell=bash
eval "$(cubscope completion)"
