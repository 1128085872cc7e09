"""What a name looks like, by Unicode's rules for confusable characters (TS 39)."""


def look_of(name: str) -> str:
    """The same for names that the eye would take for each other, and empty for a blank one."""
    from disarm import skeleton_key  # it is slow to load, and a start need not wait for it

    return skeleton_key(name, digit_policy="tr39").replace("rn", "m")


def get_skeleton_version() -> int:
    """Return a number that changes whenever `look_of` may give other results."""
    from disarm import KEY_SCHEMA_VERSION

    return KEY_SCHEMA_VERSION
