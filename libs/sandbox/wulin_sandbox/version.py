"""What played a match. Importing this does not load QuickJS."""

import platform
import sys
from hashlib import sha256

from wulin_arena.rulebook import CURRENT

# Raise this when a fighter could tell the difference: a limit, the bot API, or the steps it costs.
BEHAVIOUR = 1
# The pin in pyproject.toml. A worker refuses to start on any other engine.
QUICKJS_VERSION = "0.17.0"

SANDBOX_VERSION = f"{BEHAVIOUR}+quickjs-ng-{QUICKJS_VERSION}"
ENGINE_VERSION = sha256(f"{CURRENT.version} {SANDBOX_VERSION}".encode()).hexdigest()[:12]
PLATFORM = f"{sys.platform}-{platform.machine()}"
