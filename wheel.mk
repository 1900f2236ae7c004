# Installs plain autolf outside the checkout, from its wheel and from a git URL, and tries each.

.PHONY: wheel-check
wheel-check: setup-all
	.venv/bin/python -m tests.installed
