PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: install run test check format generate schemas docs alerts nats-users lock bench chaos cluster

install: .venv/runs  ## Only set up .venv, which is enough to fight offline

run: .venv/runs  ## Start NATS and every service. ARGS go to `wulin up`
	exec $(BIN)/wulin up $(ARGS)

# The tests start hundreds of processes, which must not each compile the source again.
test: .venv/develops  ## ARGS go to pytest
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile \
		--no-loadscope-reorder $(ARGS)

check: .venv/develops  ## Style, types and import rules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/develops
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

generate: schemas docs alerts nats-users  ## Write every file that comes from the code

schemas: .venv/runs  ## Write schemas/json from the Structs
	$(BIN)/python -m wulin_schemas.documents schemas/json

docs: .venv/runs  ## Write the manual's tables from the code
	$(BIN)/python -m tests.manual.tables

alerts:  ## Write the Prometheus Operator's copy of the alert rules
	{ printf '%s\n' '# Generated from deploy/monitoring/alerts.yaml: make alerts' \
		'apiVersion: monitoring.coreos.com/v1' 'kind: PrometheusRule' 'metadata: {name: wulin}' 'spec:'; \
		sed '1d; s/^./  &/' deploy/monitoring/alerts.yaml; } > k8s/components/prometheus/rules.yaml

nats-users: .venv/runs  ## Write what each service may do on NATS
	$(BIN)/python -m wulin_runtime.permissions > deploy/nats/users.conf

bench: .venv/runs
	$(BIN)/wulin bench all $(ARGS)

SEED ?= 1
chaos: .venv/develops
	$(BIN)/python -m tests.chaos --seed $(SEED) $(ARGS)

cluster: .venv/develops  ## The manifests and the image under a real kubelet. Slow, and not in CI
	PATH="$$PATH:$(CURDIR)/.venv/tools/bin" $(BIN)/python -m tests.kubelet $(ARGS)

lock:  ## Pin every dependency with its hashes. Needs uv
	uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate \
		pyproject.toml --group build -o requirements.txt
	uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate \
		pyproject.toml --group build --group dev --constraint requirements.txt -o requirements-dev.txt

.venv/runs: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Wulin needs Python 3.11 or newer: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(PIP) --require-hashes --no-deps --use-pep517 -r requirements.txt
	$(PIP) --no-deps --no-build-isolation --editable .
	$(BIN)/wulin get-nats
	touch $@

.venv/develops: .venv/runs requirements-dev.txt
	$(PIP) --require-hashes --no-deps -r requirements-dev.txt
	touch $@
