"""The languages that pages and letters come in."""

LANGUAGES = ("en", "ja", "zh-Hant", "zh-Hans")
DEFAULT_LANGUAGE = "en"
OWN_NAMES = dict(zip(LANGUAGES, ("English", "日本語", "繁體中文", "简体中文"), strict=True))
