# Rasa 3.6 needs Python 3.10 and autolf a newer one, so Rasa has an environment of its own.

.PHONY: rasa
rasa: .venv-rasa/bin/rasa  ## Build Rasa's environment in .venv-rasa (2.5 GB)

.venv-rasa/bin/rasa: | setup
	@python=$$(for candidate in python3.10 "$$(pyenv prefix 3.10 2>/dev/null)/bin/python3.10"; do \
		"$$candidate" -c 'import sys; print(sys.executable)' 2>/dev/null && break; done); \
	if [ -z "$$python" ]; then \
		echo "Rasa 3.6 needs Python 3.10, which is neither on PATH nor in pyenv." >&2; \
		echo "Install it (for one, 'pyenv install 3.10') and run 'make rasa' again." >&2; \
		exit 1; \
	fi; \
	set -e; \
	.venv/bin/pip install -q uv; \
	.venv/bin/uv venv -q --clear --python "$$python" .venv-rasa
	.venv/bin/uv pip install -q --compile-bytecode --python .venv-rasa rasa==3.6.21
