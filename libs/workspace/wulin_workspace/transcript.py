"""Everything that the agent drew, as it drew it."""

from wulin_workspace.folder import Folder

MAX_BYTES = 16 << 20
_PATH, _OLDER_PATH = "transcript.log", "transcript.old.log"


class Transcript:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def record(self, output: bytes) -> None:
        with self._folder.open_to_append(_PATH) as file:
            file.write(output)
            if file.tell() > MAX_BYTES:
                self._folder.move(_PATH, _OLDER_PATH)
