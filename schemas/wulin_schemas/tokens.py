"""A token is `<kind>.<id>.<secret>`. It acts for that one entity, and only its hash is stored."""

import hmac
import secrets

from wulin_schemas.ids import content_hash, is_id


def new_token(kind: str, entity: str) -> str:
    return f"{kind}.{entity}.{secrets.token_urlsafe(24)}"


def token_hash(token: str) -> str:
    return content_hash(token.encode())


def token_matches(token: str, stored_hash: str | None) -> bool:
    return stored_hash is not None and hmac.compare_digest(token_hash(token), stored_hash)


def claimed_entity(token: str, kind: str) -> str | None:
    """The entity of this kind that the token says it acts for; its hash has yet to be checked."""
    match token.split("."):
        case [claimed_kind, entity, _] if claimed_kind == kind and is_id(entity):
            return entity
    return None
