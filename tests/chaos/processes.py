"""Replicas as forks of one process that has imported every service.

The imports take seconds, and would be most of the cost of a fault that ends a replica.
"""

import gc
import multiprocessing
import os
import sys

from tests.chaos.sabotage import GUARANTEES
from wulin.main import main
from wulin_arena_sim import ladder
from wulin_runtime.lifecycle import SERVICES

LADDER_PAUSE_S = 60
"""Between rounds. At its own pace the ladder would take a core throughout."""

_MODEL_MODULES = ["wulin_characters.language_model", "openai.resources"]
_forks = multiprocessing.get_context("forkserver")


def import_services(with_model):
    modules = [__name__, "wulin.commands.serve", *(service.module for service in SERVICES)]
    _forks.set_forkserver_preload(modules + _MODEL_MODULES * with_model)
    # The first fork waits for the imports.
    (first := _forks.Process(target=int)).start()
    first.join()


def serve(service, variables, log_file, removed=(), release=None):
    """`wulin serve`, without the `removed` guarantees, or from the checkout of a `release`."""
    process = _forks.Process(target=_serve, args=(service, variables, log_file, removed, release))
    process.start()
    return process


def _serve(service, variables, log_file, removed, release):
    # The collector would touch, and so copy, every page that the forks share.
    gc.freeze()
    os.dup2(os.open(log_file, os.O_WRONLY | os.O_APPEND | os.O_CREAT), 2)
    sys.argv = ["wulin", "serve", service]
    if release:
        os.execve(release / ".venv/bin/wulin", sys.argv, variables)
    for name in [name for name in os.environ if name.startswith("WULIN_")]:
        del os.environ[name]
    os.environ.update(variables)
    ladder._SHORTEST_PAUSE_S = ladder._LONGEST_PAUSE_S = LADDER_PAUSE_S
    for its_service, remove in (GUARANTEES[name] for name in removed):
        if its_service == service:
            remove()
    main()
