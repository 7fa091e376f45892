import secrets

import pytest


class KeyFile:
    def __init__(self, path):
        self.path = path
        self.secrets = []
        self.rotate()

    def rotate(self):
        self.secrets.append(secrets.token_hex(32))
        draft = self.path.with_suffix(".draft")
        draft.write_text("\n".join(self.secrets))
        draft.replace(self.path)


@pytest.fixture
def key_file(tmp_path):
    return KeyFile(tmp_path / "seal.key")


@pytest.fixture
def environment(environment, key_file):
    return environment | {"WULIN_SEAL_KEY_FILE": str(key_file.path)}
