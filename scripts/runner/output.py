"""Prints untrusted text, from a driver or a list, without its control characters."""


def sanitize_text(text: str) -> str:
    """Replaces each character that could control a terminal, or that XML forbids, with "?"."""
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text
    return "".join(character if character.isprintable() or character in "\t\n" else "?"
                   for character in text)


def print_line(text: str) -> None:
    print(sanitize_text(text), flush=True)
