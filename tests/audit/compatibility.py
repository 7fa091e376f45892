"""Whether data that was written under one JSON Schema still reads the same under another."""

_LOWER_BOUNDS = ("minimum", "minLength", "minItems")
_UPPER_BOUNDS = ("maximum", "maxLength", "maxItems")


def breaks(old, new):
    """A sentence for each change between two results of `recorded.shapes()` that harms old data."""
    for name, then in old["events"].items():
        now = new["events"].get(name)
        if now is None or now["version"] < then["version"]:
            yield f"{name} is gone"
        elif now["version"] == then["version"]:
            yield from _Comparison(old["definitions"], new["definitions"]).of(then, now, name)


class _Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new
        self.open = set()

    def of(self, then, now, place):
        if "$ref" in then:
            pair = then["$ref"], str(now)
            if pair not in self.open:
                self.open.add(pair)
                yield from list(self.of(self.old[then["$ref"]], now, place))
                self.open.remove(pair)
        elif "$ref" in now:
            yield from self.of(then, self.new[now["$ref"]], place)
        elif "anyOf" in then:
            for option in then["anyOf"]:
                yield from self.of(option, now, place)
        elif "anyOf" in now:
            yield from min((list(self.of(then, option, place)) for option in now["anyOf"]), key=len)
        else:
            yield from self._values(then, now, place)
            yield from self._parts(then, now, place)

    def _values(self, then, now, place):
        retyped = any(then.get(k) != now[k] for k in ("type", "format", "pattern") if k in now)
        if retyped and not ("enum" in then and now.get("type") == "string"):
            yield f"{place} has another type"
        if "enum" in now and not set(then.get("enum", [object()])) <= set(now["enum"]):
            yield f"{place} has lost a value"
        raised = any(now[key] > then.get(key, -(2**64)) for key in _LOWER_BOUNDS if key in now)
        lowered = any(now[key] < then.get(key, 2**64) for key in _UPPER_BOUNDS if key in now)
        if raised or lowered:
            yield f"{place} has tighter bounds"

    def _parts(self, then, now, place):
        for name in set(now.get("required", ())) - set(then.get("required", ())):
            yield f"{place}.{name} is new and has no default"
        for name, field in then.get("properties", {}).items():
            if (today := now.get("properties", {}).get(name)) is None:
                yield f"{place}.{name} is gone"
                continue
            if "default" in field and field["default"] != today.get("default"):
                yield f"{place}.{name} has another default"
            yield from self.of(field, today, f"{place}.{name}")
        for key in ("items", "additionalProperties"):
            if isinstance(then.get(key), dict) and isinstance(now.get(key), dict):
                yield from self.of(then[key], now[key], f"{place}[]")
        for this, that in zip(
            then.get("prefixItems", ()), now.get("prefixItems", ()), strict=False
        ):
            yield from self.of(this, that, f"{place}[]")
